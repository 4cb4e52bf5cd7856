#include "catalogue/catalogue.h"

#include "base/files.h"
#include "base/list.h"
#include "base/scratch.h"
#include "profile/lookup.h"
#include "profile/recipe.h"
#include "profile/selection.h"
#include "workload/built_in.h"
#include "workload/definition.h"
#include "workload/room.h"
#include "workload/schema.h"

#include <string.h>

enum { MAX_SUITE_NESTING = 16, MAX_FOLDER_NESTING = 4 };

// What one YAML file holds: a suite, or else a family.
typedef struct {
    Suite *suite;
    GPtrArray *workloads;
} Definitions;

static void suite_free(Suite *suite) {
    g_free(suite->name);
    g_free(suite->title);
    g_strfreev(suite->members);
    g_strfreev(suite->configs);
    g_free(suite->folder);
    g_free(suite);
}

static void definitions_free(Definitions *definitions) {
    g_clear_pointer(&definitions->suite, suite_free);
    g_clear_pointer(&definitions->workloads, g_ptr_array_unref);
    g_free(definitions);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Definitions, definitions_free)

void catalogue_free(Catalogue *catalogue) {
    g_ptr_array_unref(catalogue->workloads);
    g_ptr_array_unref(catalogue->suites);
    json_decref(catalogue->options);
    g_hash_table_unref(catalogue->files);
    g_ptr_array_unref(catalogue->from_profiles);
    g_free(catalogue);
}

void catalogue_settle_folders(json_t *options) {
    g_autofree char *here = g_get_current_dir();
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "mitibench", NULL);
    g_autofree char *own = g_build_filename(g_get_user_config_dir(), "mitibench", NULL);
    json_object_update_missing_new(options,
                                   json_pack("{so so so}", "folder", json_from_bytes(here), "cache",
                                             json_from_bytes(cache), "own", json_from_bytes(own)));
    lookup_settle(options);
    g_autofree char *scratch = json_to_bytes(json_object_get(options, "scratch"));
    g_autofree char *absolute = scratch ? g_canonicalize_filename(scratch, NULL) : NULL;
    if (absolute)
        json_object_set_new(options, "scratch", json_from_bytes(absolute));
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

// The name that a file defines; NULL unless it is YAML.
static char *name_of_file(const char *file) {
    const char *dot = strrchr(file, '.');
    bool is_yaml =
        dot && (g_ascii_strcasecmp(dot, ".yaml") == 0 || g_ascii_strcasecmp(dot, ".yml") == 0);
    return is_yaml ? g_utf8_make_valid(file, dot - file) : NULL;
}

static Definitions *read_file(const Catalogue *catalogue, const char *path, const char *name,
                              bool is_suite, GError **error) {
    g_autoptr(YamlNode) root = yaml_load(path, error);
    if (!root)
        return NULL;
    g_autoptr(Definitions) read = g_new(Definitions, 1);
    *read = (Definitions){NULL, list_owning(workload_free)};
    if (is_suite || schema_child(root, "workloads"))
        return (read->suite = read_suite(root, name, error)) ? g_steal_pointer(&read) : NULL;
    return definition_read(root, name, catalogue->options, read->workloads, error)
               ? g_steal_pointer(&read)
               : NULL;
}

static bool is_named(const Workload *workload, const char *name) {
    size_t length = strlen(name);
    return strncmp(workload->id, name, length) == 0 &&
           (workload->id[length] == '\0' || workload->id[length] == '/');
}

static Suite *find_suite(const Catalogue *catalogue, const char *name) {
    FOR_EACH (Suite, suite, catalogue->suites)
        if (text_is(suite->name, name))
            return suite;
    return NULL;
}

// It replaces whatever had that name, so that a user's file overrides ours.
static void enter(Catalogue *catalogue, const char *name, Definitions *read) {
    g_ptr_array_remove(catalogue->suites, find_suite(catalogue, name));
    if (read->suite) {
        g_ptr_array_add(catalogue->suites, g_steal_pointer(&read->suite));
        return;
    }
    for (guint i = catalogue->workloads->len; i-- > 0;)
        if (is_named(catalogue->workloads->pdata[i], name))
            g_ptr_array_remove_index(catalogue->workloads, i);
    g_ptr_array_extend_and_steal(catalogue->workloads, g_steal_pointer(&read->workloads));
}

// Suites may lie in subfolders, which become part of their names.
static bool add_folder(Catalogue *catalogue, const char *root, const char *within, bool suites,
                       int depth, GError **error) {
    g_autofree char *folder = g_build_filename(root, within, NULL);
    g_auto(GStrv) files = folder_names(folder);
    for (GStrv file = files; *file; file++) {
        g_autofree char *path = g_build_filename(folder, *file, NULL);
        g_autofree char *relative = g_build_filename(within, *file, NULL);
        g_autofree char *name = **file == '.' ? NULL : name_of_file(relative);
        if (!name && suites && depth < MAX_FOLDER_NESTING &&
            !add_folder(catalogue, root, relative, true, depth + 1, error))
            return false;
        g_autoptr(Definitions) read = name ? read_file(catalogue, path, name, suites, error) : NULL;
        if (name && !read)
            return false;
        if (read)
            enter(catalogue, name, read);
    }
    return true;
}

static bool check_folders(const json_t *options, GError **error) {
    g_autofree char *cache = json_to_bytes(json_object_get(options, "cache"));
    g_autofree char *scratch = room_folder(options);
    return folder_check_trust(cache, "XDG_CACHE_HOME", error) &&
           folder_check_trust(scratch, json_object_get(options, "scratch") ? "--scratch" : "TMPDIR",
                              error);
}

Catalogue *catalogue_load(json_t *options, GError **error) {
    catalogue_settle_folders(options);
    if (!check_folders(options, error))
        return NULL;
    g_autoptr(Catalogue) catalogue = g_new(Catalogue, 1);
    *catalogue = (Catalogue){
        list_owning(workload_free), list_owning(suite_free), json_incref(options),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)definitions_free),
        list_owning(workload_free)};
    if (!built_ins_add(catalogue->workloads, workload_size(options), error))
        return NULL;
    g_autofree char *ours = path_of_data(".");
    g_autofree char *own = json_to_bytes(json_object_get(options, "own"));
    const char *const roots[] = {ours, own};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
        g_autofree char *workloads = g_build_filename(roots[i], "workloads", NULL);
        g_autofree char *suites = g_build_filename(roots[i], "suites", NULL);
        if (!add_folder(catalogue, workloads, "", false, 0, error) ||
            !add_folder(catalogue, suites, "", true, 0, error))
            return NULL;
    }
    return g_steal_pointer(&catalogue);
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

// `only` receives the case that follows the path, as in ./mine.yaml/small.
static char *path_in(const char *name, const char *folder, const char **only) {
    g_autofree char *before = g_path_get_dirname(name);
    g_autofree char *whole = name_of_file(name);
    g_autofree char *family = name_of_file(before);
    *only = !whole && family ? strrchr(name, '/') + 1 : NULL;
    return whole || family ? g_canonicalize_filename(whole ? name : before, folder) : NULL;
}

static const Definitions *file_at(Catalogue *catalogue, const char *path, GError **error) {
    if (g_hash_table_contains(catalogue->files, path))
        return g_hash_table_lookup(catalogue->files, path);
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *name = name_of_file(file);
    Definitions *read = read_file(catalogue, path, name, false, error);
    if (!read)
        return NULL;
    FOR_EACH (Workload, workload, read->workloads)
        json_take_text(workload->recipe, "named",
                       g_strconcat(path, strrchr(workload->id, '/'), NULL));
    g_hash_table_insert(catalogue->files, g_strdup(path), read);
    return read;
}

typedef struct {
    Catalogue *catalogue;
    GPtrArray *selected;
    GHashTable *done; // suites, each of which has nothing to add the second time
} Selection;

static bool select_within(Selection *selection, const char *name, const char *folder, int depth,
                          const Suite **found, GError **error);

static bool select_members(Selection *selection, const Suite *suite, int depth, GError **error) {
    if (depth == MAX_SUITE_NESTING)
        return refuse(error, "'%s' holds itself, or is nested deeper than the limit of %d",
                      suite->name, MAX_SUITE_NESTING);
    if (g_hash_table_contains(selection->done, suite))
        return true;
    const Suite *inner = NULL;
    for (GStrv member = suite->members; *member; member++)
        if (!select_within(selection, *member, suite->folder, depth + 1, &inner, error))
            return depth > 0 ? false
                             : fail_within(error, "suite '%s' in %s: ", suite->name, suite->folder);
    return g_hash_table_add(selection->done, (Suite *)suite);
}

static bool is_known(const Catalogue *catalogue, const char *name) {
    FOR_EACH (const Workload, workload, catalogue->workloads)
        if (is_named(workload, name))
            return true;
    return find_suite(catalogue, name) != NULL;
}

// Entries of one profile may read alike and differ in their arguments, and must not share an id.
static void select_once(GPtrArray *selected, Workload *workload) {
    guint namesakes = 0;
    FOR_EACH (const Workload, earlier, selected) {
        if (strncmp(earlier->id, workload->id, strlen(workload->id)) != 0 ||
            !strchr("~", earlier->id[strlen(workload->id)]))
            continue;
        if (text_is(earlier->arguments, workload->arguments))
            return;
        namesakes++;
    }
    if (namesakes > 0) {
        g_autofree char *id = workload->id;
        workload->id = g_strdup_printf("%s~%u", id, namesakes + 1);
    }
    g_ptr_array_add(selected, workload);
}

static bool select_profiles(Selection *selection, const char *name, const char *folder,
                            GError **error) {
    Catalogue *catalogue = selection->catalogue;
    GPtrArray *made = catalogue->from_profiles;
    guint first = made->len;
    g_autoptr(json_t) others = json_array();
    if (!profiles_select(name, folder, catalogue->options, made, others, error))
        return false;
    g_auto(GStrv) ids = json_to_arguments(others);
    for (GStrv id = ids; *id; id++) {
        FOR_EACH (Workload, workload, catalogue->workloads)
            if (text_is(workload->id, *id))
                select_once(selection->selected, workload);
        if (!strchr(*id, '/') || !is_known(catalogue, *id))
            g_ptr_array_add(
                made,
                workload_never(*id, g_strdup("the result names no profile or workload for it")));
    }
    for (guint i = first; i < made->len; i++)
        select_once(selection->selected, made->pdata[i]);
    return true;
}

static bool select_within(Selection *selection, const char *name, const char *folder, int depth,
                          const Suite **found, GError **error) {
    Catalogue *catalogue = selection->catalogue;
    *found = NULL;
    if (!is_known(catalogue, name) && profiles_claim(name, folder))
        return select_profiles(selection, name, folder, error);
    const char *only = NULL;
    g_autofree char *path = path_in(name, folder, &only);
    const Definitions *file = path ? file_at(catalogue, path, error) : NULL;
    if (path && !file)
        return false;
    *found = file ? file->suite : find_suite(catalogue, name);
    if (*found && !only)
        return select_members(selection, *found, depth, error);
    bool any = false;
    FOR_EACH (Workload, workload, file ? file->workloads : catalogue->workloads) {
        if (file ? only && !text_is(strrchr(workload->id, '/') + 1, only)
                 : !is_named(workload, name))
            continue;
        any = true;
        if (!g_ptr_array_find(selection->selected, workload, NULL))
            g_ptr_array_add(selection->selected, workload);
    }
    if (!any && file)
        return refuse(error, "%s: it has no case '%s'", path, text_or(only, ""));
    return any || refuse_unknown(catalogue, name, error);
}

bool catalogue_select(Catalogue *catalogue, const char *name, GPtrArray *selected,
                      const Suite **suite, GError **error) {
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    g_autofree char *folder = json_to_bytes(json_object_get(catalogue->options, "folder"));
    const Suite *found = NULL;
    return select_within(&(Selection){catalogue, selected, done}, name, folder, 0,
                         suite ? suite : &found, error);
}

bool catalogue_check_settings(const Catalogue *catalogue, const GPtrArray *selected,
                              GError **error) {
    g_auto(GStrv) settings = json_to_arguments(json_object_get(catalogue->options, "set"));
    for (GStrv setting = settings; *setting; setting++) {
        bool taken = false;
        FOR_EACH (const Workload, workload, selected)
            taken |= recipe_takes_setting(workload->recipe, *setting);
        if (!taken)
            return refuse(error,
                          "--set %s: give NAME=VALUE for a variable that one of these workloads "
                          "has. 'mitibench list NAME' shows them.",
                          *setting);
    }
    return true;
}

GPtrArray *catalogue_select_all(Catalogue *catalogue, const json_t *names, GError **error) {
    g_autoptr(GPtrArray) selected = g_ptr_array_new();
    g_auto(GStrv) all = json_to_arguments(names);
    for (GStrv name = all; *name; name++)
        if (!catalogue_select(catalogue, *name, selected, NULL, error))
            return NULL;
    return catalogue_check_settings(catalogue, selected, error) ? g_steal_pointer(&selected) : NULL;
}
