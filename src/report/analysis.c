#include "report/analysis.h"

#include "base/list.h"
#include "report/caveats.h"

#include <math.h>

void analysis_free(Analysis *analysis) {
    g_ptr_array_unref(analysis->tests);
    g_ptr_array_unref(analysis->comparisons);
    g_free(analysis->geomeans);
    json_decref(analysis->warnings);
    g_free(analysis->scores);
    g_free(analysis);
}

const Score *analysis_score(const Analysis *analysis, const Test *test, const Run *run) {
    return &analysis->scores[(size_t)test->index * analysis->result->runs->len + run->index];
}

char *analysis_run_name(const Analysis *analysis, const Run *run) {
    return analysis->systems > 1 ? g_strdup_printf("%s: %s", run->system, run->config)
                                 : g_strdup(run->config);
}

static bool check_baseline(const Result *result, const char *baseline, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const Run, run, result->runs) {
        if (text_is(run->config, baseline))
            return true;
        if (!g_ptr_array_find(names, run->config, NULL))
            g_ptr_array_add(names, (char *)run->config);
    }
    g_autofree char *suggestion = text_suggestion(baseline, names);
    g_autofree char *some = text_name_some(names, 8);
    return refuse(error, "--baseline: there is no config '%s'.%s The result has %s.", baseline,
                  suggestion, text_or(some, "none"));
}

static const Run *baseline_of(const Result *result, const char *system, const char *asked) {
    const char *const names[] = {asked, result->baseline, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        FOR_EACH (const Run, run, result->runs)
            if (run->system == system &&
                (i + 1 == G_N_ELEMENTS(names) || text_is(run->config, names[i])))
                return run;
    return NULL;
}

static void compare_within_systems(Analysis *analysis, const char *asked) {
    g_autoptr(GHashTable) baselines = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Run, run, analysis->result->runs) {
        if (!g_hash_table_contains(baselines, run->system))
            g_hash_table_insert(baselines, (char *)run->system,
                                (Run *)baseline_of(analysis->result, run->system, asked));
        const Run *baseline = g_hash_table_lookup(baselines, run->system);
        if (run != baseline)
            g_ptr_array_add(analysis->comparisons, comparison_new(analysis->tests, run, baseline));
    }
    analysis->systems = g_hash_table_size(baselines);
}

// As the Phoronix Test Suite has it: over the tests that every run completed, with 100/x where
// lower is better. A run that measured nothing is passed over.
static void find_geomeans(Analysis *analysis) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    FOR_EACH (Run, run, analysis->result->runs) {
        bool measured = false;
        FOR_EACH (const Test, test, analysis->tests)
            measured |= analysis_score(analysis, test, run)->status == STATUS_OK;
        analysis->geomeans[run->index] = measured ? 0 : NAN;
        if (measured)
            g_ptr_array_add(runs, run);
    }
    guint count = 0;
    FOR_EACH (const Test, test, analysis->tests) {
        bool complete = true;
        FOR_EACH (const Run, run, runs)
            complete &= analysis_score(analysis, test, run)->summary.mean > 0;
        if (!complete)
            continue;
        count++;
        FOR_EACH (const Run, run, runs) {
            double mean = analysis_score(analysis, test, run)->summary.mean;
            analysis->geomeans[run->index] += log(test->better == BETTER_LOWER ? 100 / mean : mean);
        }
    }
    FOR_EACH (const Run, run, runs)
        analysis->geomeans[run->index] =
            count > 1 ? exp(analysis->geomeans[run->index] / count) : NAN;
}

Analysis *analysis_new(const Result *result, const AnalysisOptions *options, GError **error) {
    if (options->baseline && !check_baseline(result, options->baseline, error))
        return NULL;
    Analysis *analysis = g_new(Analysis, 1);
    *analysis = (Analysis){
        .result = result,
        .title = text_or(result->title, "Mitigation costs"),
        .tests = g_ptr_array_new(),
        .comparisons = list_owning(comparison_free),
        .geomeans = g_new(double, result->runs->len + 1),
        .warnings = json_array(),
        .scores = g_new0(Score, (size_t)result->tests->len * result->runs->len + 1),
    };
    FOR_EACH (Test, test, result->tests) {
        g_ptr_array_add(analysis->tests, test);
        FOR_EACH (const Run, run, result->runs)
            *(Score *)analysis_score(analysis, test, run) = score_of(result, test, run);
    }
    compare_within_systems(analysis, options->baseline);
    find_geomeans(analysis);
    caveats_find(analysis);
    return analysis;
}
