// The workloads and suites that can be asked for: ours, the user's, and files named by path.
#pragma once

#include "catalogue/definitions.h"

typedef struct {
    GPtrArray *workloads;
    GPtrArray *suites;

    json_t *options;
    GHashTable *files; // what was named by path, by that path
    GPtrArray *from_profiles;
} Catalogue;

// Adds to the options the folders that they leave to the environment, so that a run that goes on
// after a reboot finds the same files.
void catalogue_settle_folders(json_t *options);

// For commands that write in those folders: refuses one that root cannot trust.
bool catalogue_check_folders(const json_t *options, GError **error);
// The options are `size` and `set`, and those folders.
Catalogue *catalogue_load(json_t *options, GError **error);
void catalogue_free(Catalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

// NULL when there is none.
Suite *catalogue_find_suite(const Catalogue *catalogue, const char *name);

// Adds what a name or path stands for to `selected`, once each. The workloads stay the
// catalogue's. `suite`, if not NULL, receives the suite that it is, or NULL.
bool catalogue_select(Catalogue *catalogue, const char *name, GPtrArray *selected,
                      const Suite **suite, GError **error);

// The same for several names, with the check below.
GPtrArray *catalogue_select_all(Catalogue *catalogue, const json_t *names, GError **error);

// Refuses a --set that none of these workloads takes.
bool catalogue_check_settings(const Catalogue *catalogue, const GPtrArray *selected,
                              GError **error);
