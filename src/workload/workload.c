#include "workload/workload.h"

#include "base/list.h"

#include <glob.h>
#include <string.h>

static void metric_free(Metric *metric) {
    g_free(metric->name);
    g_free(metric->unit);
    g_free(metric->pattern);
    json_decref(metric->rules);
    g_free(metric);
}

Workload *workload_new(const char *id, const char *title) {
    Workload *workload = g_new0(Workload, 1);
    workload->id = g_strdup(id);
    workload->title = g_strdup(title);
    workload->metrics = list_owning(metric_free);
    return workload;
}

void workload_free(Workload *workload) {
    g_free(workload->id);
    g_free(workload->title);
    g_free(workload->version);
    g_free(workload->arguments);
    g_ptr_array_unref(workload->metrics);
    g_free(workload->lacks);
    g_strfreev(workload->command);
    g_free(workload->prepare);
    g_free(workload->folder);
    g_free(workload->scratch);
    json_decref(workload->recipe);
    g_free(workload);
}

Metric *workload_add_metric(Workload *workload, const char *unit, Better better,
                            const char *pattern) {
    Metric *metric = g_new(Metric, 1);
    *metric = (Metric){.unit = g_strdup(unit), .better = better, .pattern = g_strdup(pattern)};
    g_ptr_array_add(workload->metrics, metric);
    return metric;
}

char decimal_mark_named(const char *name) {
    if (!name)
        return '\0';
    return g_ascii_strcasecmp(name, "comma") == 0 ? ',' : '.';
}

char *workload_test_id(const Workload *workload, const Metric *metric) {
    return g_strjoin(":", text_or(json_text_at(metric->rules, "id"), workload->id), metric->name,
                     NULL);
}

json_t *workload_to_job(const Workload *workload) {
    json_t *metrics = json_array();
    FOR_EACH (const Metric, metric, workload->metrics)
        json_array_append_new(
            metrics, json_pack("{ss* ss* sO* ss* ss* sb si}", "unit", metric->unit, "pattern",
                               metric->pattern, "rules", metric->rules, "name", metric->name,
                               "better", better_name(metric->better), "optional", metric->optional,
                               "decimal_mark", metric->decimal_mark));
    json_t *job =
        json_pack("{ss sb so so* so* so sO* sf so* so*}", "id", workload->id, "built_in",
                  workload->built_in, "command", json_from_arguments(workload->command), "prepare",
                  workload->prepare ? json_from_bytes(workload->prepare) : NULL, "folder",
                  workload->folder ? json_from_bytes(workload->folder) : NULL, "metrics", metrics,
                  "recipe", workload->recipe, "timeout", workload->timeout, "lacks",
                  workload->recipe && workload->lacks ? json_from_text(workload->lacks) : NULL,
                  "scratch", workload->scratch ? json_from_bytes(workload->scratch) : NULL);
    json_put_text(job, "title", workload->title);
    json_put_text(job, "version", workload->version);
    json_put_text(job, "arguments", workload->arguments);
    json_put_text(job, "role", role_name(workload->role));
    return job;
}

Workload *workload_from_job(const json_t *job) {
    Workload *workload = workload_new(json_text_at(job, "id"), json_text_at(job, "title"));
    workload->version = g_strdup(json_text_at(job, "version"));
    workload->arguments = g_strdup(json_text_at(job, "arguments"));
    workload->role = role_from_name(json_text_at(job, "role"));
    workload->built_in = json_flag_at(job, "built_in");
    workload->command = json_to_arguments(json_object_get(job, "command"));
    workload->prepare = json_to_bytes(json_object_get(job, "prepare"));
    workload->folder = json_to_bytes(json_object_get(job, "folder"));
    workload->recipe = json_incref(json_object_get(job, "recipe"));
    workload->timeout = json_number_at(job, "timeout");
    workload->lacks = g_strdup(json_text_at(job, "lacks"));
    workload->scratch = json_to_bytes(json_object_get(job, "scratch"));
    size_t index = 0;
    json_t *metric = NULL;
    json_array_foreach (json_object_get(job, "metrics"), index, metric) {
        Metric *added = workload_add_metric(workload, json_text_at(metric, "unit"),
                                            better_from_name(json_text_at(metric, "better")),
                                            json_text_at(metric, "pattern"));
        added->name = g_strdup(json_text_at(metric, "name"));
        added->rules = json_incref(json_object_get(metric, "rules"));
        added->decimal_mark = (char)json_integer_at(metric, "decimal_mark");
        added->optional = json_flag_at(metric, "optional");
    }
    return workload;
}

const char *workload_size(const json_t *options) {
    return text_or(json_text_at(options, "size"), "normal");
}

bool recipe_has_variable(const json_t *recipe, const char *name) {
    return json_object_get(json_object_get(recipe, "with"), name) ||
           json_object_get(json_object_get(recipe, "asks"), name);
}

bool recipe_takes_setting(const json_t *recipe, const char *setting) {
    g_autofree char *name = g_strndup(setting, strcspn(setting, "="));
    // A profile's option may have the profile's name before it.
    const char *option = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
    const json_t *menus = json_object_get(recipe, "menus");
    return strchr(setting, '=') &&
           (menus ? json_object_get(menus, option) != NULL : recipe_has_variable(recipe, name));
}

char *recipe_search_path(const json_t *recipe, const char *path) {
    GString *search = g_string_new("");
    g_auto(GStrv) patterns = json_to_arguments(json_object_get(recipe, "path"));
    for (GStrv pattern = patterns; *pattern; pattern++) {
        glob_t found;
        // Of several versions side by side, the last is the newest.
        if (glob(*pattern, GLOB_ONLYDIR, NULL, &found) == 0)
            text_append_item(search, ":", "%s", found.gl_pathv[found.gl_pathc - 1]);
        globfree(&found);
    }
    text_append_item(search, ":", "%s:/usr/local/sbin:/usr/sbin:/sbin",
                     text_or(path, "/usr/local/bin:/usr/bin:/bin"));
    return g_string_free(search, false);
}

bool workload_is_named(const Workload *workload, const char *name) {
    size_t length = strlen(name);
    return strncmp(workload->id, name, length) == 0 &&
           (workload->id[length] == '\0' || workload->id[length] == '/');
}
