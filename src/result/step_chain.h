// What `attribute` leaves in a result: in each round, a chain of runs from one config down to
// `off`, with one more group of mechanisms switched off at each step.
#pragma once

#include "result/result.h"

enum { MAX_GROUPS = 30 };

typedef struct {
    const Run *top, *off;
    GPtrArray *steps;       // the runs between those two
    GPtrArray *invocations; // ids
    Texts *groups;          // each group's kernel parameters
} StepChain;

// One complete round. Both arrays go by group, and end with the remainder.
typedef struct {
    double log_time[MAX_GROUPS + 1]; // that the step regained
    const Run *sides[MAX_GROUPS + 1][2];
} StepTimes;

bool run_is_step(const Run *run);

GPtrArray *step_chains_find(const Result *result);

// The rounds in which every run has a value for all of these tests, with the tests' mean steps.
GArray *step_chain_rounds(const StepChain *chain, const GPtrArray *tests);
