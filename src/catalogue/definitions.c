#include "catalogue/definitions.h"

#include "base/list.h"
#include "workload/definition.h"
#include "workload/schema.h"
#include "workload/workload.h"

void suite_free(Suite *suite) {
    g_free(suite->name);
    g_free(suite->title);
    g_strfreev(suite->members);
    g_strfreev(suite->configs);
    g_free(suite->folder);
    g_free(suite);
}

void definitions_free(Definitions *definitions) {
    g_clear_pointer(&definitions->suite, suite_free);
    g_clear_pointer(&definitions->workloads, g_ptr_array_unref);
    g_free(definitions);
}

static Suite *read_suite(const YamlNode *root, const char *name, GError **error) {
    static const Key keys[] = {{"title", .type = KEY_TEXT},
                               {"workloads", KEY_TEXTS, .required = true},
                               {"configs", .type = KEY_TEXTS},
                               {"budget", .type = KEY_TIME},
                               {0}};
    g_autoptr(json_t) read = schema_read(root, keys, error);
    if (!read)
        return NULL;
    const json_t *configs = json_object_get(read, "configs");
    Suite *suite = g_new(Suite, 1);
    *suite = (Suite){g_strdup(name),
                     g_strdup(json_text_at(read, "title")),
                     json_to_arguments(json_object_get(read, "workloads")),
                     json_array_size(configs) > 0 ? json_to_arguments(configs) : NULL,
                     json_number_value(json_object_get(read, "budget")),
                     g_path_get_dirname(root->path)};
    return suite;
}

char *definitions_name(const char *file) {
    const char *dot = strrchr(file, '.');
    bool is_yaml =
        dot && (g_ascii_strcasecmp(dot, ".yaml") == 0 || g_ascii_strcasecmp(dot, ".yml") == 0);
    return is_yaml ? g_utf8_make_valid(file, dot - file) : NULL;
}

Definitions *definitions_read(const json_t *options, const char *path, const char *name,
                              bool is_suite, GError **error) {
    g_autoptr(YamlNode) root = yaml_load(path, error);
    if (!root)
        return NULL;
    g_autoptr(Definitions) read = g_new(Definitions, 1);
    *read = (Definitions){NULL, list_owning(workload_free)};
    if (is_suite || schema_child(root, "workloads"))
        return (read->suite = read_suite(root, name, error)) ? g_steal_pointer(&read) : NULL;
    return definition_read(root, name, options, read->workloads, error) ? g_steal_pointer(&read)
                                                                        : NULL;
}
