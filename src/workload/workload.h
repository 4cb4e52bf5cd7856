// Something to measure, in the one form that the scheduler and the agent both know.
#pragma once

#include "base/json.h"
#include "base/role.h"

enum { MAX_METRICS = 118, MAX_SENSOR_METRICS = 14 };

typedef struct {
    char *name; // NULL for a workload's only metric
    char *unit; // NULL takes the unit from the output
    Better better;
    char *pattern;     // finds the number in the output; NULL means the wall time
    char decimal_mark; // in the output; 0 where nobody has said
    json_t *rules;     // a recipe's: how to scale and check the number
    // A trial need not give it: a profile's parsers and the sensors find what they find.
    bool optional;
} Metric;

typedef struct {
    char *id;
    char *title;
    char *version;
    // What else decides the work done. Tests with different arguments never pool.
    char *arguments;
    Role role;
    GPtrArray *metrics;
    double timeout;
    char *lacks; // why this machine cannot run it, if known beforehand

    bool built_in; // run by the worker, whose path the agent puts before `command`
    GStrv command;
    char *prepare; // a shell command to run, untimed, before each trial
    // The user's own command runs here, uncontained. Others get namespaces and a scratch folder.
    char *folder;
    char *scratch; // where that folder is made
    // In place of `command`: the scripts to run and all that they need, by the keys of a YAML file.
    // Also the folders `data`, `helpers` and `inputs`, and the inputs' `checksum`.
    json_t *recipe;
} Workload;

Workload *workload_new(const char *id, const char *title);
void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

Metric *workload_add_metric(Workload *workload, const char *unit, Better better,
                            const char *pattern);
// From "point", "comma" or NULL.
char decimal_mark_named(const char *name);
// By its id or its family's name.
bool workload_is_named(const Workload *workload, const char *name);
char *workload_test_id(const Workload *workload, const Metric *metric);

// For an agent or an outpost.
json_t *workload_to_job(const Workload *workload);
Workload *workload_from_job(const json_t *job);

// "smoke", "normal" or "full".
const char *workload_size(const json_t *options);

bool recipe_has_variable(const json_t *recipe, const char *name);
// Whether a --set NAME=VALUE is for one of its variables.
bool recipe_takes_setting(const json_t *recipe, const char *setting);
// PATH with the recipe's own folders before it, and the system's tools after.
char *recipe_search_path(const json_t *recipe, const char *path);
