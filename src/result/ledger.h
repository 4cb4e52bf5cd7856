// Where a growing result is written down: its file, or a journal. Change the Result in memory, tell
// the ledger what changed, then commit.
#pragma once

#include "result/result.h"

typedef struct Ledger Ledger;

struct Ledger {
    void (*run)(Ledger *self, const Run *run);
    // With its test.
    void (*series)(Ledger *self, const Test *test, const Run *run);
    void (*trial)(Ledger *self, const Test *test, const Run *run, const Trial *trial);
    // Saves all that and the invocation's progress, or none of it, so that it survives a kill.
    bool (*commit)(Ledger *self, const Invocation *invocation, GError **error);
    // Makes what is committed survive a power cut too.
    bool (*sync)(Ledger *self, GError **error);

    double committed_at, synced_at;
};

// A sample waits this long for a sync while others follow it, and as long again if none does.
#define LEDGER_PATIENCE 0.5

// Whether nothing has been committed since the last sync.
bool ledger_is_synced(const Ledger *ledger);
bool ledger_is_due(const Ledger *ledger);
// Commits, and syncs if that is due.
bool ledger_commit(Ledger *ledger, const Invocation *invocation, GError **error);
bool ledger_sync(Ledger *ledger, GError **error);
