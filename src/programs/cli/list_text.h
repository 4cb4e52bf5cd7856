// `list` for people.
#pragma once

#include "programs/cli/list_entries.h"

typedef struct {
    const GPtrArray *workloads, *suites, *presets;
} Listing;

// The names alone, in a screen or two.
void list_append_overview(Listing listing, GString *out);
// A row for each.
void list_append_all(Listing listing, GString *out);
// All about them. `names` are those of the workloads and suites, as they were typed.
void list_append_named(Listing listing, const Texts *names, GString *out);
