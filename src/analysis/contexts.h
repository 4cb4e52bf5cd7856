// Which runs share a context, and which of them is the baseline that the others are compared with.
#pragma once

#include "result/result.h"

typedef struct {
    Context context;
    const Run *baseline;
} ComparedContext;

// Returns them in the order of their baselines, and fills `context_of` by the run's index. A system
// has several when its baseline was run again, as under another kernel. `asked` names the baseline
// config, or is NULL. `systems` receives how many systems there are.
GPtrArray *contexts_find(const Result *result, const char *asked,
                         const ComparedContext **context_of, guint *systems, Warnings *warnings);
