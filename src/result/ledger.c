#include "result/ledger.h"

// A sync costs little beside a trial this long, and the next is then not disturbed by one.
static const double long_trial_seconds = 0.1;

bool ledger_is_synced(const Ledger *ledger) {
    return ledger->synced_at >= ledger->committed_at;
}

bool ledger_is_due(const Ledger *ledger) {
    return seconds_now() - ledger->synced_at >= LEDGER_PATIENCE;
}

bool ledger_commit(Ledger *ledger, const Invocation *invocation, GError **error) {
    double now = seconds_now();
    bool is_due = ledger_is_due(ledger) || now - ledger->committed_at >= long_trial_seconds;
    ledger->committed_at = now;
    return ledger->commit(ledger, invocation, error) && (!is_due || ledger_sync(ledger, error));
}

bool ledger_sync(Ledger *ledger, GError **error) {
    if (ledger_is_synced(ledger))
        return true;
    if (!ledger->sync(ledger, error))
        return false;
    ledger->synced_at = ledger->committed_at = seconds_now();
    return true;
}
