#include "experiment/executor.h"

void outcome_clear(Outcome *outcome) {
    json_decref(outcome->state);
    g_free(outcome->reason);
    g_free(outcome->log);
    outcome->state = NULL;
    outcome->reason = outcome->log = NULL;
}

void outcome_fail(Outcome *outcome, Status status, char *reason) {
    g_free(outcome->reason);
    outcome->status = status;
    outcome->reason = reason;
}
