// Apart from the rest of the plan, so that the outpost need not link the catalogue.
#include "base/error.h"
#include "catalogue/catalogue.h"
#include "experiment/plan.h"

enum { SECONDS_PER_WORKLOAD = 10 };

static double usual_budget(const GPtrArray *workloads, guint first) {
    double seconds = 0;
    for (guint i = first; i < workloads->len; i++)
        seconds += ((const Workload *)workloads->pdata[i])->recipe ? SECONDS_PER_COMMAND
                                                                   : SECONDS_PER_WORKLOAD;
    return seconds;
}

static bool add_named(Plan *plan, const json_t *sent, GStrv *configs, GError **error) {
    (void)sent;
    g_auto(GStrv) names = json_to_arguments(json_object_get(plan->options, "workloads"));
    if (!*names)
        return !json_object_get(plan->options, "set") ||
               refuse(error, "--set is for workloads that are defined in YAML. For a command of "
                             "your own, use '-c NAME:env=N=4'.");
    Catalogue *catalogue = catalogue_load(plan->workload_options, error);
    if (!catalogue)
        return false;
    g_ptr_array_set_free_func(plan->owned, (GDestroyNotify)catalogue_free);
    g_ptr_array_add(plan->owned, catalogue);
    if (!workload_options_check_folders(plan->workload_options, error))
        return false;
    for (GStrv name = names; *name; name++) {
        guint before = plan->workloads->len;
        const Suite *suite = NULL;
        if (!catalogue_select(catalogue, *name, plan->workloads, &suite, error))
            return false;
        plan->budget +=
            suite && suite->budget > 0 ? suite->budget : usual_budget(plan->workloads, before);
        if (suite && suite->configs->len > 0 && !*configs)
            *configs = texts_to_strv(suite->configs);
    }
    return catalogue_check_settings(catalogue, plan->workloads, error);
}

Plan *plan_new(json_t *options, GError **error) {
    return plan_from(options, add_named, NULL, error);
}
