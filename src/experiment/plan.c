#include "experiment/plan.h"

#include "base/codec.h"
#include "base/error.h"
#include "base/process.h"
#include "experiment/own_command.h"
#include "machine/exposure.h"
#include "switch/cmdline.h"
#include "workload/readiness.h"
#include "workload/room.h"
#include "workload/sensor_metrics.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

void plan_free(Plan *plan) {
    g_ptr_array_unref(plan->workloads);
    g_clear_pointer(&plan->configs, g_ptr_array_unref);
    json_decref(plan->options);
    record_unref(plan->workload_options);
    g_clear_pointer(&plan->keep, g_ptr_array_unref);
    g_ptr_array_unref(plan->owned);
    g_clear_pointer(&plan->command, record_unref);
    g_free(plan);
}

static double number_or(const json_t *options, const char *key, double fallback) {
    return json_object_get(options, key) ? json_number_at(options, key) : fallback;
}

bool plan_set_configs(Plan *plan, char *const *arguments, GError **error) {
    g_clear_pointer(&plan->configs, g_ptr_array_unref);
    plan->configs = configs_parse(arguments, error);
    if (!plan->configs)
        return false;
    json_object_set_new(plan->options, "config", json_from_arguments(arguments));
    const char *baseline = json_text_at(plan->options, "baseline");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Config, config, plan->configs)
        g_ptr_array_add(names, config->name);
    if (!baseline ||
        g_ptr_array_find_with_equal_func(names, baseline, g_str_equal, &plan->baseline))
        return true;
    g_autofree char *all = text_name_some(names, MAX_CONFIGS);
    return refuse(error, "--baseline '%s' is none of this run's configs, which are %s", baseline,
                  all);
}

// `off` gets all that the other config sets besides mitigations, so that only those differ.
static Config *off_beside(const Config *config) {
    Settings *settings = record_copy(config->settings);
    g_autofree char *parameters = texts_join(settings->cmdline, " ");
    g_autofree char *others = cmdline_without_mitigations(parameters);
    g_ptr_array_set_size(settings->cmdline, 0);
    if (*others)
        texts_add(settings->cmdline, others);
    text_replace(&settings->preset, g_strdup("off"));
    return config_new(g_strdup("off"), settings);
}

static bool prepare_attribution(Plan *plan, GError **error) {
    for (guint i = plan->configs->len; i-- > 0;)
        if (record_count_set(plan_config(plan, i)->settings) == 1 &&
            text_is(plan_config(plan, i)->name, "off"))
            g_ptr_array_remove_index(plan->configs, i);
    const Config *split = plan->configs->len == 1 ? plan_config(plan, 0) : NULL;
    if (!split || text_is(split->name, "off") || text_is(split->name, "keep"))
        return refuse(error, "attribute splits the cost of one config against off. Give one -c "
                             "other than 'off' and 'keep', or none for default.");
    if (split->settings->ssbd || split->settings->stibp || split->settings->smt)
        return refuse(error, "attribute splits what is chosen at boot. Measure ssbd, stibp and smt "
                             "with 'mitibench run'.");
    g_ptr_array_insert(plan->configs, 0, off_beside(split));
    plan->baseline = 0;
    g_autoptr(Texts) keep = json_object_get(plan->options, "keep") ? texts_new() : NULL;
    codec_decode_list(NULL, json_object_get(plan->options, "keep"), keep, NULL);
    plan->keep = keep ? exposure_parse_paths(keep, error) : NULL;
    return !keep || plan->keep || fail_within(error, "--keep: ");
}

Plan *plan_from(json_t *options, Chooser *choose, const json_t *sent, GError **error) {
    g_autoptr(Plan) plan = g_new(Plan, 1);
    *plan = (Plan){
        .workloads = g_ptr_array_new(),
        .owned = g_ptr_array_new(),
        .seed = (guint64)json_integer_at(options, "seed"),
        .rounds = (int)json_integer_at(options, "rounds"),
        .warmup = (int)number_or(options, "warmup", -1),
        .trials = (int)json_integer_at(options, "trials"),
        .precision = number_or(options, "precision", 0.01),
        .budget_is_limit = json_object_get(options, "budget") != NULL,
        .timeout = number_or(options, "timeout", 0),
        .system = json_text_at(options, "system-name"),
        .attributes = json_flag_at(options, "attribute"),
        .options = json_incref(options),
        .workload_options = codec_decode(&workload_options_codec, options, NULL),
    };
    g_auto(GStrv) configs = NULL;
    if (json_array_size(json_object_get(options, "config")) > 0)
        configs = json_to_arguments(json_object_get(options, "config"));
    // A suite's own configs are for comparing.
    if (plan->attributes && !configs)
        configs = g_strsplit("default", " ", -1);
    if (!choose(plan, sent, &configs, error) || !plan_add_command(plan, error) ||
        (configs && !plan_set_configs(plan, configs, error)) ||
        (plan->attributes && !prepare_attribution(plan, error)))
        return NULL;
    g_autoptr(Texts) sensors = texts_new();
    codec_decode_list(NULL, json_object_get(options, "sensors"), sensors, NULL);
    FOR_EACH (Workload, workload, plan->workloads)
        if (!sensor_metrics_add(workload, sensors, error))
            return NULL;
    plan->budget = number_or(options, "budget", plan->budget);
    return g_steal_pointer(&plan);
}

bool plan_assess(Plan *plan, GError **error) {
    const char *scratch = workload_options_scratch(plan->workload_options);
    double guest_disk = 0;
    if (text_is(json_text_at(plan->options, "on"), "guest"))
        bytes_parse(text_or(json_text_at(plan->options, "disk"), USUAL_GUEST_DISK), &guest_disk);
    if (!g_file_test(scratch, G_FILE_TEST_IS_DIR) || access(scratch, W_OK) != 0)
        return refuse(error, "%s is not a folder that you can write in. Name one with --scratch.",
                      scratch);
    g_autoptr(TextMap) checksums = json_flag_at(plan->options, "dry-run") ? NULL : text_map_new();
    FOR_EACH (Workload, workload, plan->workloads) {
        g_free(workload->scratch);
        workload->scratch = g_strdup(scratch);
        readiness_assess(workload, plan->workload_options, guest_disk, checksums);
    }
    return interrupt_check(error);
}

bool plan_is_first_run(const Plan *plan) {
    g_autofree char *names = json_join(json_object_get(plan->options, "workloads"), " ");
    return text_is(names, "quick") && !plan->command && !plan->budget_is_limit &&
           plan->rounds == 0 && !json_object_get(plan->options, "precision");
}

bool plan_can_run_nothing(const Plan *plan) {
    FOR_EACH (const Workload, workload, plan->workloads)
        if (!workload->recipe || !workload->lacks)
            return false;
    return true;
}

double plan_seconds_a_round(const Plan *plan) {
    double seconds = 0;
    FOR_EACH (const Workload, workload, plan->workloads)
        seconds += workload->lacks ? 0 : workload_seconds(workload);
    return seconds * plan->configs->len;
}
