#include "experiment/boots.h"

#include "base/warning.h"
#include "experiment/proof.h"
#include "experiment/visit.h"
#include "stats/design.h"

#include <math.h>

int boots_rounds(const Plan *plan) {
    return plan->rounds > 0 ? plan->rounds : USUAL_BOOT_ROUNDS;
}

double boots_seconds_of_recipes(const Plan *plan) {
    return boots_planned(plan) * plan_seconds_a_round(plan) / plan->configs->len *
           ((plan->warmup >= 0 ? plan->warmup : 1) + MAX(plan->trials, 1));
}

int boots_to_attribute(const Plan *plan, int probes, int groups) {
    return 2 + probes + boots_rounds(plan) * (groups + 2) +
           (plan->keep ? 1 + 3 * boots_rounds(plan) : 0);
}

int boots_planned(const Plan *plan) {
    return plan->attributes ? boots_to_attribute(plan, USUAL_GROUPS, USUAL_GROUPS)
                            : (int)plan->configs->len * (1 + boots_rounds(plan));
}

bool boots_visit(Experiment *experiment, guint config, int round, GError **error) {
    int done = experiment_place(experiment, "visits");
    int known = experiment_place(experiment, "visits_planned");
    int planned = MAX(known > 0 ? known : boots_planned(experiment->plan), done + 1);
    const char *name = plan_config(experiment->plan, config)->name;
    g_autofree char *activity = round == NO_ROUND
                                    ? g_strdup_printf("proving %s", name)
                                    : g_strdup_printf("round %d, %s", round + 1, name);
    experiment_tell(experiment, activity, (double)done / planned,
                    done > 0 ? experiment_elapsed(experiment) / done * (planned - done) : NAN);
    if (!visit(experiment, config, round, error))
        return false;
    experiment_set_place(experiment, "visits", done + 1);
    experiment_set_place(experiment, "visits_planned", planned);
    return true;
}

// The states are compared only when all are in, so that no trial is spent on a config that turns
// out to be another's twin.
static void judge_proofs(Experiment *experiment) {
    const Plan *plan = experiment->plan;
    g_autofree Outcome *probes = g_new0(Outcome, plan->configs->len);
    for (guint config = 0; config < plan->configs->len; config++) {
        probes[config] = (Outcome){.state = json_incref(visit_proven_state(experiment, config)),
                                   .usage = usage_unknown()};
        probes[config].status = visit_is_dropped(experiment, config) ? STATUS_SKIPPED : STATUS_OK;
    }
    proof_compare(plan, probes);
    guint usable = 0;
    for (guint config = 0; config < plan->configs->len; config++) {
        if (probes[config].not_applied)
            visit_drop(experiment, config, &probes[config]);
        usable += probes[config].status == STATUS_OK;
        outcome_clear(&probes[config]);
    }
    // With nothing left to compare, one round saves the rest without boots that nobody asked for.
    int usual = usable < 2 && plan->configs->len > 1 ? 1 : USUAL_BOOT_ROUNDS;
    experiment_set_place(experiment, "rounds", plan->rounds > 0 ? plan->rounds : usual);
}

bool boots_prove(Experiment *experiment, GError **error) {
    const Plan *plan = experiment->plan;
    for (int config; (config = experiment_place(experiment, "proved")) < (int)plan->configs->len;) {
        if (!boots_visit(experiment, (guint)config, NO_ROUND, error))
            return false;
        if (experiment->out_of_time)
            break;
        experiment_set_place(experiment, "proved", config + 1);
        if (config + 1 == (int)plan->configs->len)
            judge_proofs(experiment);
        if (!experiment_commit(experiment, error))
            return false;
    }
    return true;
}

static bool has_time_for_round(const Experiment *experiment, int round, double part_of_budget) {
    const Plan *plan = experiment->plan;
    double elapsed = experiment_elapsed(experiment);
    if (!plan->budget_is_limit || round == 0)
        return !plan->budget_is_limit || elapsed < plan->budget;
    double each = (elapsed - experiment_place(experiment, "rounds_began_at")) / round;
    return elapsed + each <= plan->budget * part_of_budget;
}

static void stop_for_budget(Experiment *experiment, int rounds_done) {
    const Plan *plan = experiment->plan;
    warn(experiment->executor->warnings, "budget",
         "The budget of %s stopped the run after %d round%s. Raise --budget for narrower "
         "intervals.",
         duration_label(plan->budget).text, rounds_done, text_plural((size_t)rounds_done));
    for (guint config = 0; rounds_done == 0 && config < plan->configs->len; config++)
        FOR_EACH (const Workload, workload, plan->workloads)
            if (!visit_is_dropped(experiment, config))
                experiment_record_out_of_time(experiment, workload, config);
}

static void skip_everything(Experiment *experiment) {
    const Plan *plan = experiment->plan;
    FOR_EACH (const Workload, workload, plan->workloads)
        for (guint config = 0; config < plan->configs->len; config++)
            experiment_record(
                experiment, workload, config, NO_ROUND,
                &(Outcome){STATUS_SKIPPED, .reason = workload->lacks, .usage = usage_unknown()});
}

guint boots_shuffled(Experiment *experiment, int round, guint place) {
    unsigned order[MAX_CONFIGS];
    design_order(experiment->plan->seed, 0, (uint64_t)round, order, experiment->plan->configs->len);
    return order[place];
}

bool boots_play(Experiment *experiment, const Rounds *rounds, GError **error) {
    int visits = (int)rounds->visits;
    for (int step; (step = experiment_place(experiment, "step")) <
                   experiment_place(experiment, "rounds") * visits;) {
        int round = step / visits;
        // Decided once, before the boot: after a real one the question would come up again.
        bool begun = experiment_place(experiment, "rounds_begun") > round;
        if (!begun && round == 0)
            experiment_set_place(experiment, "rounds_began_at",
                                 (int)experiment_elapsed(experiment));
        if (experiment->out_of_time ||
            (!begun && !has_time_for_round(experiment, round, rounds->part_of_budget))) {
            stop_for_budget(experiment, round);
            break;
        }
        experiment_set_place(experiment, "rounds_begun", round + 1);
        if (!boots_visit(experiment, rounds->turn(experiment, round, (guint)(step % visits)), round,
                         error))
            return false;
        experiment_set_place(experiment, "step", step + (experiment->out_of_time ? 0 : 1));
        if (!experiment_commit(experiment, error))
            return false;
    }
    return true;
}

void boots_start_afresh(Experiment *experiment) {
    experiment_set_place(experiment, "step", 0);
    experiment_set_place(experiment, "rounds_begun", 0);
}

bool boots_run(Experiment *experiment, GError **error) {
    if (plan_can_run_nothing(experiment->plan)) {
        skip_everything(experiment);
        return true;
    }
    if (!boots_prove(experiment, error))
        return false;
    if (experiment->out_of_time) {
        stop_for_budget(experiment, 0);
        return true;
    }
    return boots_play(experiment, &(Rounds){experiment->plan->configs->len, boots_shuffled, 1},
                      error);
}
