#include "catalogue/catalogue.h"

#include "base/files.h"
#include "base/list.h"
#include "base/scratch.h"
#include "profile/lookup.h"
#include "workload/built_in.h"
#include "workload/room.h"

enum { MAX_FOLDER_NESTING = 4 };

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

Suite *catalogue_find_suite(const Catalogue *catalogue, const char *name) {
    FOR_EACH (Suite, suite, catalogue->suites)
        if (text_is(suite->name, name))
            return suite;
    return NULL;
}

// It replaces whatever had that name, so that a user's file overrides ours.
static void enter(Catalogue *catalogue, const char *name, Definitions *read) {
    g_ptr_array_remove(catalogue->suites, catalogue_find_suite(catalogue, name));
    if (read->suite) {
        g_ptr_array_add(catalogue->suites, g_steal_pointer(&read->suite));
        return;
    }
    for (guint i = catalogue->workloads->len; i-- > 0;)
        if (workload_is_named(catalogue->workloads->pdata[i], name))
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
        g_autofree char *name = **file == '.' ? NULL : definitions_name(relative);
        if (!name && suites && depth < MAX_FOLDER_NESTING &&
            !add_folder(catalogue, root, relative, true, depth + 1, error))
            return false;
        g_autoptr(Definitions) read =
            name ? definitions_read(catalogue->options, path, name, suites, error) : NULL;
        if (name && !read)
            return false;
        if (read)
            enter(catalogue, name, read);
    }
    return true;
}

bool catalogue_check_folders(const json_t *options, GError **error) {
    g_autofree char *cache = json_to_bytes(json_object_get(options, "cache"));
    g_autofree char *scratch = room_folder(options);
    return folder_check_trust(cache, "XDG_CACHE_HOME", error) &&
           folder_check_trust(scratch, json_object_get(options, "scratch") ? "--scratch" : "TMPDIR",
                              error);
}

Catalogue *catalogue_load(json_t *options, GError **error) {
    catalogue_settle_folders(options);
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
