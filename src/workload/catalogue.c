#include "workload/catalogue.h"

#include "base/files.h"
#include "base/list.h"
#include "base/process.h"
#include "base/yaml.h"

#include <string.h>

enum { MAX_SUITE_NESTING = 16, BUILT_IN_TIMEOUT = 60 };

static void suite_free(Suite *suite) {
    g_free(suite->name);
    g_free(suite->title);
    g_strfreev(suite->members);
    g_strfreev(suite->configs);
    g_free(suite);
}

void catalogue_free(Catalogue *catalogue) {
    g_ptr_array_unref(catalogue->workloads);
    g_ptr_array_unref(catalogue->suites);
    g_free(catalogue);
}

// Short trials buy precision: neighbours in time share their noise.
static const char *trial_seconds(const char *size) {
    if (text_is(size, "smoke"))
        return "0.0005";
    return text_is(size, "full") ? "0.1" : "0.002";
}

static int by_id(gconstpointer left, gconstpointer right) {
    return strverscmp((*(Workload *const *)left)->id, (*(Workload *const *)right)->id);
}

// The worker lists itself, so a new benchmark needs no entry here.
static bool add_built_ins(Catalogue *catalogue, const char *size, GError **error) {
    enum { NAME, VERSION, ROLE, TITLE, LACKS, FIELDS };
    g_autofree char *worker = path_of_worker(false);
    g_autofree char *listing = NULL;
    if (!program_run(ARGUMENTS(worker, "--list"), &listing, error))
        return false;
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", FIELDS);
        if (g_strv_length(fields) < FIELDS)
            continue;
        Workload *workload = workload_new(fields[NAME], fields[TITLE]);
        workload->version = g_strdup(fields[VERSION]);
        workload->arguments = g_strconcat("size ", size, NULL);
        workload->role = role_from_name(fields[ROLE]);
        workload->lacks = *fields[LACKS] ? g_strdup(fields[LACKS]) : NULL;
        workload->timeout = BUILT_IN_TIMEOUT;
        workload->built_in = true;
        workload->command =
            g_strdupv((GStrv)ARGUMENTS(fields[NAME], "--seconds", trial_seconds(size)));
        workload_add_metric(workload, "ns", BETTER_LOWER, "^each: (\\S+)");
        g_ptr_array_add(catalogue->workloads, workload);
    }
    g_ptr_array_sort(catalogue->workloads, by_id);
    return true;
}

static bool set_suite_key(Suite *suite, const YamlNode *node, GError **error) {
    if (text_is(node->key, "workloads"))
        return (suite->members = yaml_texts(node, error)) != NULL;
    if (text_is(node->key, "configs"))
        return (suite->configs = yaml_texts(node, error)) != NULL;
    if (text_is(node->key, "title"))
        return (suite->title = g_strdup(node->text)) ||
               yaml_refuse(error, node, "%s", "'title' takes text");
    if (text_is(node->key, "budget"))
        return duration_parse(text_or(node->text, ""), &suite->budget) ||
               yaml_refuse(error, node, "%s", "'budget' takes a time such as 30s or 10m");
    return yaml_refuse(error, node,
                       "unknown key '%s'. A suite has title, workloads, configs and budget.",
                       node->key);
}

static bool add_suite(Catalogue *catalogue, const char *folder, const char *file, GError **error) {
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autoptr(YamlNode) root = yaml_load(path, error);
    if (!root)
        return false;
    Suite *suite = g_new0(Suite, 1);
    g_ptr_array_add(catalogue->suites, suite);
    suite->name = g_strndup(file, strlen(file) - strlen(".yaml"));
    FOR_EACH (const YamlNode, node, root->children)
        if (!set_suite_key(suite, node, error))
            return false;
    return suite->members || yaml_refuse(error, root, "%s", "a suite needs a list of 'workloads'");
}

Catalogue *catalogue_load(const char *size, GError **error) {
    g_autoptr(Catalogue) catalogue = g_new(Catalogue, 1);
    *catalogue = (Catalogue){list_owning(workload_free), list_owning(suite_free)};
    if (!add_built_ins(catalogue, size, error))
        return NULL;
    g_autofree char *folder = path_of_data("suites");
    g_auto(GStrv) files = folder_names(folder);
    for (GStrv file = files; *file; file++)
        if (g_str_has_suffix(*file, ".yaml") && !add_suite(catalogue, folder, *file, error))
            return NULL;
    return g_steal_pointer(&catalogue);
}

const Suite *catalogue_suite(const Catalogue *catalogue, const char *name) {
    FOR_EACH (const Suite, suite, catalogue->suites)
        if (text_is(suite->name, name))
            return suite;
    return NULL;
}

static bool refuse_unknown(const Catalogue *catalogue, const char *name, GError **error) {
    g_autoptr(GPtrArray) known = list_owning(g_free);
    FOR_EACH (const Suite, suite, catalogue->suites)
        g_ptr_array_add(known, g_strdup(suite->name));
    FOR_EACH (const Workload, workload, catalogue->workloads) {
        g_ptr_array_add(known, g_strdup(workload->id));
        g_ptr_array_add(known, g_strndup(workload->id, strcspn(workload->id, "/")));
    }
    g_autofree char *suggestion = text_suggestion(name, known);
    return refuse(error,
                  "unknown workload or suite '%s'.%s 'mitibench list' shows them all; a command of "
                  "your own goes after '--'.",
                  name, suggestion);
}

static bool select_within(const Catalogue *catalogue, const char *name, int depth,
                          GPtrArray *selected, GError **error) {
    const Suite *suite = catalogue_suite(catalogue, name);
    if (suite && depth == MAX_SUITE_NESTING)
        return refuse(error, "suite '%s' is nested deeper than the limit of %d", name,
                      MAX_SUITE_NESTING);
    if (suite) {
        for (GStrv member = suite->members; *member; member++)
            if (!select_within(catalogue, *member, depth + 1, selected, error))
                return false;
        return true;
    }
    g_autofree char *family = g_strconcat(name, "/", NULL);
    bool found = false;
    FOR_EACH (Workload, workload, catalogue->workloads) {
        if (!text_is(workload->id, name) && !g_str_has_prefix(workload->id, family))
            continue;
        found = true;
        if (!g_ptr_array_find(selected, workload, NULL))
            g_ptr_array_add(selected, workload);
    }
    return found || refuse_unknown(catalogue, name, error);
}

bool catalogue_select(const Catalogue *catalogue, const char *name, GPtrArray *selected,
                      GError **error) {
    return select_within(catalogue, name, 0, selected, error);
}
