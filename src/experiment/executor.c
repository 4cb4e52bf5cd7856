#include "experiment/executor.h"

void outcome_clear(Outcome *outcome) {
    json_decref(outcome->state);
    g_free(outcome->reason);
    g_free(outcome->log);
    g_free(outcome->version);
    json_decref(outcome->details);
    outcome->state = outcome->details = NULL;
    outcome->reason = outcome->log = outcome->version = NULL;
}

void outcome_fail(Outcome *outcome, Status status, char *reason) {
    g_free(outcome->reason);
    outcome->status = status;
    outcome->reason = reason;
}
