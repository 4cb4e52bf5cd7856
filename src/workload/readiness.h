// Whether this machine has what a workload's recipe needs.
#pragma once

#include "workload/workload.h"

// The entries of the recipe's `needs` that are not met.
json_t *readiness_unmet_needs(const json_t *recipe);

// Why no installing would make it run here; NULL when there is no such reason.
char *readiness_never(const json_t *recipe);

// Sets the workload's `lacks`, with the command that mends it. `checked`, if not NULL, has the
// inputs read through against their checksum, and remembers the folders that have been.
void readiness_assess(Workload *workload, const json_t *options, json_t *checked);
