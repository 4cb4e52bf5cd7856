#include "experiment/schedule.h"

#include "experiment/boots.h"

bool schedule_run(const Plan *plan, Executor *executor, Result *result, Writer *writer,
                  Invocation *invocation, const Observer *observer, GError **error) {
    g_autoptr(Recorder) recorder = recorder_new(plan, executor, result, writer, invocation);
    executor->writer = writer;
    Progress *progress = invocation->progress;
    double started = executor->now(executor) - fmax(progress->spent, 0);
    Experiment experiment = {plan,       executor, recorder, result,
                             invocation, observer, started,  false};
    if (plan->attributes)
        progress->finished = attribution_run(&experiment, &progress->cursor, error);
    else if (executor->traits.boots)
        progress->finished =
            boots_run(&(BootSchedule){&experiment, &progress->cursor.boots}, error);
    else
        progress->finished = live_run(&experiment, &progress->cursor.boots.rounds, error);
    executor->leave(executor);
    return progress->finished && experiment_commit(&experiment, error);
}
