// The workloads and suites that can be asked for: ours, the user's, and files named by path.
#pragma once

#include "workload/workload.h"

typedef struct {
    char *name;
    char *title;
    GStrv members; // names of workloads, families and other suites, and paths
    GStrv configs; // defaults that -c replaces; may be NULL
    double budget; // seconds that it aims to take; 0 for no aim of its own
    char *folder;  // that its paths start from
} Suite;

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

// The options are `size` and `set`, and those folders.
Catalogue *catalogue_load(json_t *options, GError **error);
void catalogue_free(Catalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

// Adds what a name or path stands for to `selected`, once each. The workloads stay the
// catalogue's. `suite`, if not NULL, receives the suite that it is, or NULL.
bool catalogue_select(Catalogue *catalogue, const char *name, GPtrArray *selected,
                      const Suite **suite, GError **error);

// The same for several names, with the check below.
GPtrArray *catalogue_select_all(Catalogue *catalogue, const json_t *names, GError **error);

// Refuses a --set that none of these workloads takes.
bool catalogue_check_settings(const Catalogue *catalogue, const GPtrArray *selected,
                              GError **error);
