// Which run the costs of a system are given against.
#pragma once

#include "result/result.h"

typedef struct {
    const Run *run;
    bool is_guess; // nothing told it from the next best
} Baseline;

// Among the runs of one system. `asked` names a config, or is NULL.
Baseline baseline_of(const Result *result, const GPtrArray *runs, const char *asked);

// A baseline that was run again under another kernel, say, has namesakes: `twins`, itself first.
// This is the one that the run was measured beside.
const Run *baseline_twin_for(const Result *result, const GPtrArray *twins, const Run *run);
