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
    // Saves all that and the invocation's progress, or none of it. With `durably`, not even a power
    // cut loses it.
    bool (*commit)(Ledger *self, const Invocation *invocation, bool durably, GError **error);
};
