#include "result/writer.h"

// A sync costs little beside a trial this long, and the next is then not disturbed by one.
static const double long_trial_seconds = 0.1;

bool writer_is_synced(const Writer *writer) {
    return writer->synced_at >= writer->committed_at;
}

bool writer_is_due(const Writer *writer) {
    return seconds_now() - writer->synced_at >= SECONDS_BEFORE_SYNC;
}

bool writer_commit(Writer *writer, const Invocation *invocation, GError **error) {
    double now = seconds_now();
    bool is_due = writer_is_due(writer) || now - writer->committed_at >= long_trial_seconds;
    writer->committed_at = now;
    return writer->commit(writer, invocation, error) && (!is_due || writer_sync(writer, error));
}

bool writer_sync(Writer *writer, GError **error) {
    if (writer_is_synced(writer))
        return true;
    if (!writer->sync(writer, error))
        return false;
    writer->synced_at = writer->committed_at = seconds_now();
    return true;
}
