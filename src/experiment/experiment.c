#include "experiment/experiment.h"

double experiment_elapsed(const Experiment *experiment) {
    return experiment->executor->now(experiment->executor) - experiment->started;
}

bool experiment_has_time(Experiment *experiment) {
    const Plan *plan = experiment->plan;
    double left = plan->budget_is_limit ? plan->budget - experiment_elapsed(experiment) : INFINITY;
    experiment->executor->time_left = left;
    experiment->out_of_time = left < 1e-6;
    return !experiment->out_of_time;
}

bool experiment_trial(Experiment *experiment, const Workload *workload, const Config *config,
                      int round, Outcome *outcome, GError **error) {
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

void experiment_record(Experiment *experiment, const Workload *workload, const Config *config,
                       int round, const Outcome *outcome) {
    Invocation *invocation = experiment->invocation;
    recorder_add(experiment->recorder, workload, config, round, outcome);
    if (outcome->status == STATUS_OK)
        invocation->progress->measured = true;
    else if (outcome->status != STATUS_SKIPPED || outcome->not_applied)
        invocation->progress->fell_short = true;
    if (outcome->not_applied)
        warn(experiment->executor->warnings, "not-applied", "%s did not take effect: %s.",
             config->name, outcome->reason);
}

void experiment_record_out_of_time(Experiment *experiment, const Workload *workload,
                                   const Config *config) {
    Outcome skip = {.status = STATUS_SKIPPED,
                    .reason = "the budget ran out first; raise --budget",
                    .usage = usage_unknown()};
    experiment_record(experiment, workload, config, NO_ROUND, &skip);
    experiment->invocation->progress->fell_short = true;
}

bool experiment_commit(Experiment *experiment, GError **error) {
    Invocation *invocation = experiment->invocation;
    Warnings *fresh = experiment->executor->warnings;
    if (fresh->len > 0) {
        warn_all(invocation->warnings, fresh);
        g_ptr_array_set_size(fresh, 0);
        if (experiment->observer && experiment->observer->warnings)
            experiment->observer->warnings(invocation->warnings);
    }
    invocation->progress->spent = experiment_elapsed(experiment);
    return recorder_commit(experiment->recorder, error);
}

void experiment_tell(const Experiment *experiment, const char *activity, double done,
                     double seconds_left) {
    if (experiment->observer)
        experiment->observer->progress(activity, done, seconds_left);
}
