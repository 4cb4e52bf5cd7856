#include "experiment/attribution.h"

#include "base/warning.h"
#include "experiment/boots.h"
#include "experiment/visit.h"
#include "machine/exposure.h"
#include "result/ladder.h"
#include "stats/design.h"
#include "switch/groups.h"

// The plan's two configs, and one that stands for whatever else is booted next.
enum { OFF, TOP, OTHER };
enum { FINDING_GROUPS, STEPPING_DOWN, PROVING_KEPT, MEASURING_KEPT, DONE };

static json_t *groups_of(const Experiment *experiment) {
    return json_member(experiment->invocation->progress, "groups", json_array);
}

static Config *switch_off(Experiment *experiment, GroupSet off) {
    Config *other = experiment->plan->configs->pdata[OTHER];
    groups_configure(groups_of(experiment), off, plan_config(experiment->plan, TOP), other);
    return other;
}

// A replacement that a boot brings to light gets a boot of its own.
static bool find_groups(Experiment *experiment, GError **error) {
    json_t *groups = groups_of(experiment);
    const json_t *top = visit_proven_state(experiment, TOP);
    groups_propose(groups, top);
    for (int at; (at = experiment_place(experiment, "probed")) < (int)json_array_size(groups);) {
        switch_off(experiment, 1U << at);
        if (!boots_visit(experiment, OTHER, NO_ROUND, error))
            return false;
        const json_t *state =
            visit_is_dropped(experiment, OTHER) ? NULL : visit_proven_state(experiment, OTHER);
        group_note_effect(json_array_get(groups, (size_t)at), top, state);
        groups_propose(groups, state);
        experiment_set_place(experiment, "probed", at + 1);
    }
    groups_couple(groups);
    experiment_set_place(experiment, "visits_planned",
                         boots_to_attribute(experiment->plan,
                                            experiment_place(experiment, "probed"),
                                            (int)json_array_size(groups)));
    return true;
}

// The steps of a round are booted in an order of their own, or a drift would fall on the last ones.
static guint step_at(Experiment *experiment, int round, guint place) {
    const json_t *groups = groups_of(experiment);
    unsigned count = (unsigned)json_array_size(groups);
    unsigned depths[MAX_CONFIGS];
    design_order(experiment->plan->seed, 2, (uint64_t)round, depths, count + 2);
    if (depths[place] == 0 || depths[place] > count)
        return depths[place] == 0 ? TOP : OFF;
    unsigned order[MAX_CONFIGS];
    groups_order(groups, experiment->plan->seed, round, order);
    GroupSet off = 0;
    for (unsigned i = 0; i < depths[place]; i++)
        off |= 1U << order[i];
    switch_off(experiment, off);
    return OTHER;
}

// Over the workloads, or where there are none, over whatever was measured.
static double log_time_regained(const Result *result, const Ladder *ladder,
                                const json_t *parameters) {
    double sums[2] = {0, 0};
    FOR_EACH (const Test, test, result->tests) {
        g_autoptr(GArray) descents = ladder_descents(ladder, &(GPtrArray){(gpointer *)&test, 1});
        for (size_t group = 0; group < json_array_size(ladder->groups); group++)
            for (guint i = 0;
                 i < descents->len && json_equal(json_array_get(ladder->groups, group), parameters);
                 i++)
                sums[test->role != ROLE_WORKLOAD] +=
                    g_array_index(descents, Descent, i).log_time[group] / descents->len;
    }
    return sums[0] != 0 ? sums[0] : sums[1];
}

// Protection is not given up where that regained no time.
static GroupSet worth_dropping(const Experiment *experiment) {
    const json_t *groups = groups_of(experiment);
    g_autoptr(GPtrArray) ladders = ladders_find(experiment->result);
    GroupSet off = 0;
    FOR_EACH (const Ladder, ladder, ladders)
        for (size_t i = 0; i < json_array_size(groups); i++) {
            const json_t *group = json_array_get(groups, i);
            if (g_ptr_array_find(ladder->invocations, experiment->invocation->id, NULL) &&
                !json_share_text(json_object_get(group, "paths"), experiment->plan->keep) &&
                log_time_regained(experiment->result, ladder,
                                  json_object_get(group, "parameters")) > 0)
                off |= 1U << i;
        }
    return off;
}

static void become_kept(Experiment *experiment) {
    Config *kept = switch_off(experiment, (GroupSet)experiment_place(experiment, "dropped"));
    g_free(kept->name);
    kept->name = g_strdup("keep");
    json_object_set(kept->settings, "drops", json_object_get(kept->settings, "without"));
    json_object_del(kept->settings, "without");
    json_object_set(kept->settings, "keeps", experiment->plan->keep);
}

static int after_steps(Experiment *experiment) {
    const Plan *plan = experiment->plan;
    if (!plan->keep)
        return DONE;
    GroupSet off = worth_dropping(experiment);
    experiment_set_place(experiment, "dropped", (int)off);
    g_autofree char *paths = json_join(plan->keep, ", ");
    if (experiment->out_of_time)
        warn(experiment->executor->warnings, "keep",
             "The budget left no time to measure a config that keeps %s protected.", paths);
    else if (!off)
        warn(experiment->executor->warnings, "keep",
             "No cheaper config than %s was found that keeps %s protected: each mechanism either "
             "guards such a path or regained no time.",
             plan_config(plan, TOP)->name, paths);
    return off && !experiment->out_of_time ? PROVING_KEPT : DONE;
}

// Parameters that are harmless apart need not be so together.
static int judge_kept(Experiment *experiment) {
    g_autoptr(json_t) opened =
        exposure_paths(visit_proven_state(experiment, TOP), visit_proven_state(experiment, OTHER));
    if (json_share_text(opened, experiment->plan->keep))
        visit_drop(experiment, OTHER,
                   &(Outcome){STATUS_SKIPPED, .not_applied = true, .usage = usage_unknown(),
                              .state = visit_proven_state(experiment, OTHER),
                              .reason = "its parameters together open a path that was to be kept"});
    if (visit_is_dropped(experiment, OTHER))
        return DONE;
    // Under another origin, these rounds pair with none of those that made the choice.
    json_take_text(experiment->invocation->progress, "origin",
                   g_strconcat(experiment->invocation->id, "/keep", NULL));
    boots_start_afresh(experiment);
    return MEASURING_KEPT;
}

// Returns the next stage, or -1 with an error.
static int run_stage(Experiment *experiment, int stage, GError **error) {
    if (stage == FINDING_GROUPS)
        return find_groups(experiment, error) ? STEPPING_DOWN : -1;
    if (stage == STEPPING_DOWN) {
        guint visits = (guint)json_array_size(groups_of(experiment)) + 2;
        Rounds rounds = {visits, step_at, experiment->plan->keep ? visits / (visits + 3.0) : 1};
        return boots_play(experiment, &rounds, error) ? after_steps(experiment) : -1;
    }
    become_kept(experiment);
    if (stage == PROVING_KEPT)
        return boots_visit(experiment, OTHER, NO_ROUND, error) ? judge_kept(experiment) : -1;
    return boots_play(experiment, &(Rounds){OTHER + 1, boots_shuffled, 1}, error) ? DONE : -1;
}

bool attribution_run(Experiment *experiment, GError **error) {
    const Plan *plan = experiment->plan;
    if (!plan_can_run_nothing(plan) && !boots_prove(experiment, error))
        return false;
    int stage = experiment_place(experiment, "stage");
    if (stage == FINDING_GROUPS &&
        (plan_can_run_nothing(plan) || experiment->out_of_time ||
         visit_is_dropped(experiment, OFF) || visit_is_dropped(experiment, TOP)))
        return boots_run(experiment, error);
    g_ptr_array_add(plan->configs,
                    g_memdup2(&(Config){g_strdup(""), json_object()}, sizeof(Config)));
    while (stage != DONE && (stage = run_stage(experiment, stage, error)) >= 0)
        experiment_set_place(experiment, "stage", stage);
    g_ptr_array_remove_index(plan->configs, OTHER);
    return stage == DONE;
}
