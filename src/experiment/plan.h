// What is to be measured, under which configs, and how long for.
#pragma once

#include "base/json.h"
#include "switch/config.h"
#include "workload/options.h"
#include "workload/workload.h"

enum { MAX_ROUNDS = 1000000, SECONDS_PER_COMMAND = 60 };

typedef struct {
    GPtrArray *workloads; // borrowed from the two below
    GPtrArray *configs;
    guint baseline;
    guint64 seed;
    int rounds; // 0 leaves the count to a pilot
    int warmup; // -1 leaves it to the method
    int trials; // in each boot; 0 leaves it to the method
    double precision;
    double budget;
    // Whether the user gave the budget. Our own is an aim, which yields to a minimum of rounds.
    bool budget_is_limit;
    double timeout;     // 0 leaves it to each workload
    const char *system; // NULL names the machine after its CPU
    // Whether to split the cost by mechanism. The configs are then `off` and the one to split.
    bool attributes;
    bool holds_warnings_back; // until after the report
    Texts *keep;              // the attack paths to keep protected; may be NULL

    json_t *options;
    WorkloadOptions *workload_options;
    GPtrArray *owned; // whatever holds the named workloads
    Workload *command;
} Plan;

// From options keyed by their long names, with `workloads`, `command` and `folder`. The configs
// are NULL when neither the options nor a suite name any.
Plan *plan_new(json_t *options, GError **error);
// The same with another source of workloads, which may also give a suite's default configs.
typedef bool Chooser(Plan *plan, const json_t *sent, GStrv *configs, GError **error);
Plan *plan_from(json_t *options, Chooser *choose, const json_t *sent, GError **error);
// Also writes them into the options, so that a resumed run has the same.
bool plan_set_configs(Plan *plan, char *const *arguments, GError **error);

// Finds what each workload lacks, once the option `on` is settled.
bool plan_assess(Plan *plan, GError **error);
// Whether it is the suite `quick`, with its length left to us.
bool plan_is_first_run(const Plan *plan);
bool plan_can_run_nothing(const Plan *plan);
// For one trial of each recipe under each config, by their own rough word.
double plan_seconds_a_round(const Plan *plan);

void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

static inline const Config *plan_config(const Plan *plan, guint index) {
    return plan->configs->pdata[index];
}
