// The workloads and suites that can be asked for by name.
#pragma once

#include "workload/workload.h"

typedef struct {
    char *name;
    char *title;
    GStrv members; // names of workloads, families and other suites
    GStrv configs; // defaults that -c replaces; may be NULL
    double budget; // seconds that it aims to take; 0 for no aim of its own
} Suite;

typedef struct {
    GPtrArray *workloads;
    GPtrArray *suites;
} Catalogue;

// `size` is "smoke", "normal" or "full".
Catalogue *catalogue_load(const char *size, GError **error);
void catalogue_free(Catalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

const Suite *catalogue_suite(const Catalogue *catalogue, const char *name);

// Adds what a name stands for to `selected`, once each. The workloads stay the catalogue's.
bool catalogue_select(const Catalogue *catalogue, const char *name, GPtrArray *selected,
                      GError **error);
