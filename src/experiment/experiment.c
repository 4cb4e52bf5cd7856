#include "experiment/experiment.h"

#include "base/warning.h"
#include "experiment/attribution.h"
#include "experiment/boots.h"
#include "experiment/live.h"

#include <math.h>

bool invocation_fell_short(const Invocation *invocation) {
    return json_flag_at(invocation->progress, "fell_short") ||
           !json_flag_at(invocation->progress, "measured");
}

double experiment_elapsed(const Experiment *experiment) {
    return experiment->executor->now(experiment->executor) - experiment->started;
}

int experiment_place(const Experiment *experiment, const char *key) {
    return (int)json_integer_at(experiment->invocation->progress, key);
}

void experiment_set_place(Experiment *experiment, const char *key, int value) {
    json_object_set_new(experiment->invocation->progress, key, json_integer(value));
}

bool experiment_has_time(Experiment *experiment) {
    const Plan *plan = experiment->plan;
    double left = plan->budget_is_limit ? plan->budget - experiment_elapsed(experiment) : INFINITY;
    experiment->executor->time_left = left;
    experiment->out_of_time = left < 1e-6;
    return !experiment->out_of_time;
}

bool experiment_trial(Experiment *experiment, const Workload *workload, guint config, int round,
                      Outcome *outcome, GError **error) {
    const Plan *plan = experiment->plan;
    double timeout = plan->timeout > 0 ? plan->timeout : workload->timeout;
    Executor *executor = experiment->executor;
    if (!experiment_has_time(experiment))
        return true;
    if (!executor->trial(executor, config, fmin(timeout, executor->time_left), round == NO_ROUND,
                         outcome, error))
        return false;
    if (outcome->status == STATUS_TIMEOUT)
        experiment_has_time(experiment);
    if (!experiment->out_of_time)
        recorder_check_units(experiment->recorder, workload, outcome);
    return true;
}

void experiment_record(Experiment *experiment, const Workload *workload, guint config, int round,
                       const Outcome *outcome) {
    Invocation *invocation = experiment->invocation;
    recorder_add(experiment->recorder, workload, config, round, outcome);
    if (outcome->status == STATUS_OK)
        json_object_set_new(invocation->progress, "measured", json_true());
    else if (outcome->status != STATUS_SKIPPED || outcome->not_applied)
        json_object_set_new(invocation->progress, "fell_short", json_true());
    if (outcome->not_applied)
        warn(experiment->executor->warnings, "not-applied", "%s did not take effect: %s.",
             plan_config(experiment->plan, config)->name, outcome->reason);
}

void experiment_record_out_of_time(Experiment *experiment, const Workload *workload, guint config) {
    Outcome skip = {.status = STATUS_SKIPPED,
                    .reason = "the budget ran out first; raise --budget",
                    .usage = usage_unknown()};
    experiment_record(experiment, workload, config, NO_ROUND, &skip);
    json_object_set_new(experiment->invocation->progress, "fell_short", json_true());
}

bool experiment_commit(Experiment *experiment, GError **error) {
    Invocation *invocation = experiment->invocation;
    json_t *fresh = experiment->executor->warnings;
    if (json_array_size(fresh) > 0) {
        warn_all(invocation->warnings, fresh);
        json_array_clear(fresh);
        if (experiment->observer && experiment->observer->warnings)
            experiment->observer->warnings(invocation->warnings);
    }
    json_object_set_new(invocation->progress, "spent", json_real(experiment_elapsed(experiment)));
    return recorder_commit(experiment->recorder, error);
}

void experiment_tell(const Experiment *experiment, const char *activity, double done,
                     double seconds_left) {
    if (experiment->observer)
        experiment->observer->progress(activity, done, seconds_left);
}

bool experiment_run(const Plan *plan, Executor *executor, Result *result, Ledger *ledger,
                    Invocation *invocation, const Observer *observer, GError **error) {
    g_autoptr(Recorder) recorder = recorder_new(plan, executor, result, ledger, invocation);
    executor->ledger = ledger;
    double spent = json_number_value(json_object_get(invocation->progress, "spent"));
    Experiment experiment = {
        plan, executor, recorder, result, invocation, observer, executor->now(executor) - spent,
        false};
    bool finished = plan->attributes ? attribution_run(&experiment, error)
                                     : (executor->boots ? boots_run : live_run)(&experiment, error);
    executor->leave(executor);
    if (!finished)
        return false;
    json_object_set_new(invocation->progress, "finished", json_true());
    return experiment_commit(&experiment, error);
}
