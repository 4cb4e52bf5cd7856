// Google Benchmark's --benchmark_out or --benchmark_format=json. A file is one config.
#include "formats/readers.h"
#include "result/test_names.h"

typedef struct {
    Result *result;
    const Run *run;
    TextMap *repeated; // the names that have rows of their own, and not only aggregates
} Import;

static const char *aggregate_of(const json_t *row) {
    if (json_text_at(row, "run_type"))
        return json_text_at(row, "aggregate_name");
    // Before version 1.5, only the name tells.
    const char *ending = strrchr(text_or(json_text_at(row, "name"), ""), '_');
    return ending && g_strv_contains(ARGUMENTS("_mean", "_median", "_stddev", "_BigO", "_RMS"),
                                     ending)
               ? ending + 1
               : NULL;
}

static char *name_of(const json_t *row) {
    const char *name = text_or(json_text_at(row, "run_name"), json_text_at(row, "name"));
    bool has_ending = name && !json_text_at(row, "run_name") && aggregate_of(row);
    return has_ending && strrchr(name, '_') ? g_strndup(name, (size_t)(strrchr(name, '_') - name))
                                            : g_strdup(name);
}

// `factor` receives what brings the row's times to the unit of its test.
static Series *series_of(const Import *import, const json_t *row, const char *name,
                         double *factor) {
    g_auto(GStrv) parts = g_strsplit(name, "/", 2);
    g_autofree char *id = slug_of_test(parts[0], parts[1]);
    Test pattern = {.id = id,
                    .title = parts[0],
                    .description = parts[1],
                    .unit = text_or(json_text_at(row, "time_unit"), "ns"),
                    .better = BETTER_LOWER,
                    .imported = true};
    *factor = result_adopt_unit(import->result, &pattern);
    Test *test = result_test(import->result, &pattern, import->run, NULL);
    return result_series(import->result, test, import->run, NULL);
}

static bool add_row(const Import *import, const json_t *row) {
    g_autofree char *name = name_of(row);
    const char *aggregate = aggregate_of(row);
    if (!text_or(name, NULL))
        return false;
    bool is_mean = text_is(aggregate, "mean");
    if (aggregate &&
        (map_get(import->repeated, name) || (!is_mean && !text_is(aggregate, "stddev"))))
        return true;
    double factor = 1;
    Series *series = series_of(import, row, name, &factor);
    double time = json_number_at(row, "real_time") * factor;
    bool failed = json_flag_at(row, "error_occurred") || json_flag_at(row, "skipped");
    if (!failed && !(fabs(time) < 1e100))
        return false;
    double count = fmin(json_number_at(row, "repetitions"), G_MAXINT);
    bool is_summary = json_number_at(row, "repetitions") >= 2;
    const char *message = text_or(json_text_at(row, "error_message"),
                                  text_or(json_text_at(row, "skip_message"), "it gave no result"));
    if (!aggregate || failed || (is_mean && !is_summary))
        add_imported_trial(import->result, series, time, failed ? message : NULL);
    else if (is_mean)
        result_add_stated(import->result, series,
                          &(Stated){.mean = time, .se = NAN, .n = (guint)count});
    else if (series->stated && is_summary)
        series->stated->se = fabs(time) / sqrt(count);
    return true;
}

static const Run *add_run(const InputFile *file, Result *result) {
    const json_t *context = json_object_get(file->json, "context");
    g_autofree char *config = siblings_config_of(file->siblings, file->path);
    Run *run = result_add_run(result, &(Run){.system = UNKNOWN_SYSTEM, .config = config});
    double cpus = json_number_at(context, "num_cpus");
    text_map_take(run->facts->hardware, "Processor",
                  isnan(cpus) ? NULL : g_strdup_printf("%g CPUs", cpus));
    text_map_put(run->facts->details, "host-name", json_text_at(context, "host_name"));
    run->facts->date = g_strdup(json_text_at(context, "date"));
    return run;
}

bool read_google_benchmark(const InputFile *file, Result *result, GError **error) {
    const json_t *rows = json_object_get(file->json, "benchmarks");
    g_autoptr(TextMap) repeated = text_map_new();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        g_autofree char *name = name_of(json_array_get(rows, i));
        if (name && !aggregate_of(json_array_get(rows, i)))
            text_map_set(repeated, name, name);
    }
    Import import = {result, add_run(file, result), repeated};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (!add_row(&import, json_array_get(rows, i)))
            return refuse(error,
                          "%s: benchmarks[%zu] lacks a 'name' or a 'real_time'. Write the file "
                          "again with Google Benchmark's --benchmark_out.",
                          file->path, i);
        if (!result_check_size(result, error))
            return fail_within(error, "%s: at benchmarks[%zu], ", file->path, i);
    }
    return result->tests->len > 0 ||
           refuse(error, "%s:1: 'benchmarks' holds no time. Run it with another filter.",
                  file->path);
}
