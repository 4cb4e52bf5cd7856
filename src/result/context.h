// A run is one config in one context. A cost compares two configs within a context, so that nothing
// but the configs differs. What is unknown is NULL.
#pragma once

#include "result/result.h"

typedef struct {
    const char *system;
    const char *kernel, *kernel_build, *microcode;
} Context;

// Its texts are the run's.
Context run_context(const Run *run);
bool context_same(Context left, Context right);
