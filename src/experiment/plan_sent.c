#include "experiment/plan_sent.h"

#include "base/codec.h"
#include "base/files.h"

json_t *plan_send_workloads(const Plan *plan) {
    json_t *workloads = json_array();
    FOR_EACH (const Workload, workload, plan->workloads) {
        if (workload == plan->command)
            continue;
        json_t *job = codec_encode(&workload_codec, workload);
        json_t *metrics = json_object_get(job, "metrics");
        for (guint i = workload->metrics->len;
             i-- > 0 && ((const Metric *)workload->metrics->pdata[i])->sensor;)
            json_array_remove(metrics, i);
        json_array_append_new(workloads, job);
    }
    g_autofree char *data = path_of_data("workloads");
    return json_pack("{so so sf}", "workloads", workloads, "data", json_from_text(data), "budget",
                     plan->budget -
                         (plan->command && !plan->budget_is_limit ? SECONDS_PER_COMMAND : 0));
}

static void move_in(Recipe *recipe, const json_t *sent) {
    text_replace(&recipe->helpers, path_of_helper("."));
    if (text_is(recipe->data, json_text_at(sent, "data")))
        text_replace(&recipe->data, path_of_data("workloads"));
    g_autofree char *name = recipe->inputs ? g_path_get_basename(recipe->inputs) : NULL;
    // A profile's scripts hold its folder's path.
    if (name && !g_file_test(recipe->inputs, G_FILE_TEST_IS_DIR) && !recipe->profile)
        text_replace(&recipe->inputs,
                     g_build_filename(g_get_user_cache_dir(), "mitibench", "inputs", name, NULL));
}

static bool add_sent(Plan *plan, const json_t *sent, GStrv *configs, GError **error) {
    (void)configs, (void)error;
    const json_t *workloads = json_object_get(sent, "workloads");
    g_ptr_array_set_free_func(plan->owned, (GDestroyNotify)record_unref);
    for (size_t i = 0; i < json_array_size(workloads); i++) {
        Workload *workload = codec_decode(&workload_codec, json_array_get(workloads, i), NULL);
        if (workload->recipe)
            move_in(workload->recipe, sent);
        g_ptr_array_add(plan->owned, workload);
        g_ptr_array_add(plan->workloads, workload);
    }
    plan->budget = json_number_at(sent, "budget");
    return true;
}

Plan *plan_receive(json_t *options, const json_t *sent, GError **error) {
    g_autofree char *folder = json_to_bytes(json_object_get(options, "folder"));
    if (!folder || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        json_object_set_new(options, "folder", json_from_bytes(g_get_home_dir()));
    return plan_from(options, add_sent, sent, error);
}
