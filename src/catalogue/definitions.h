// One YAML file of the catalogue.
#pragma once

#include "base/json.h"

typedef struct {
    char *name;
    char *title;
    GStrv members; // names of workloads, families and other suites, and paths
    GStrv configs; // defaults that -c replaces; may be NULL
    double budget; // seconds that it aims to take; 0 for no aim of its own
    char *folder;  // that its paths start from
} Suite;

// What one YAML file holds: a suite, or else a family.
typedef struct {
    Suite *suite;
    GPtrArray *workloads;
} Definitions;

void suite_free(Suite *suite);

// The name that a file defines; NULL unless it is YAML.
char *definitions_name(const char *file);
// Unless `is_suite`, its keys tell what it is. `options` are the catalogue's.
Definitions *definitions_read(const json_t *options, const char *path, const char *name,
                              bool is_suite, GError **error);
void definitions_free(Definitions *definitions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Definitions, definitions_free)
