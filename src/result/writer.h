// Saves a result as it grows, to its file or to a journal. Change the Result in memory, tell
// the writer what changed, then commit.
#pragma once

#include "result/result.h"

typedef struct Writer Writer;

struct Writer {
    void (*run)(Writer *self, const Run *run);
    // With its test.
    void (*series)(Writer *self, const Test *test, const Run *run);
    void (*trial)(Writer *self, const Test *test, const Run *run, const Trial *trial);
    // Saves all that and the invocation's progress, or none of it, so that it survives a kill.
    bool (*commit)(Writer *self, const Invocation *invocation, GError **error);
    // Makes what is committed survive a power cut too.
    bool (*sync)(Writer *self, GError **error);

    double committed_at, synced_at;
};

// A sample waits this long for a sync while others follow it, and as long again if none does.
#define SECONDS_BEFORE_SYNC 0.5

// Whether nothing has been committed since the last sync.
bool writer_is_synced(const Writer *writer);
bool writer_is_due(const Writer *writer);
// Commits, and syncs if that is due.
bool writer_commit(Writer *writer, const Invocation *invocation, GError **error);
bool writer_sync(Writer *writer, GError **error);
