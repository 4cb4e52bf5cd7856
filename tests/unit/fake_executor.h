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

static inline MachineIdentity *simulated_identity(int boot) {
    return record_adopt(
        &machine_identity_codec,
        &(MachineIdentity){.system = g_strdup("simulated"), .boot = g_strdup_printf("%d", boot)});
}

static inline const char *first_warning(const Invocation *invocation) {
    return invocation->warnings->len > 0 ? ((const Warning *)invocation->warnings->pdata[0])->code
                                         : NULL;
}
