// The steps that a simulated machine has nothing to do for.
#pragma once

#include "experiment/executor.h"

static inline bool open_workload(Executor *executor, const Workload *workload, GError **error) {
    (void)executor, (void)workload, (void)error;
    return true;
}

static inline bool close_workload(Executor *executor, GError **error) {
    (void)executor, (void)error;
    return true;
}

static inline void leave(Executor *executor) {
    (void)executor;
}
