// The part of `estimate` that `run` uses where it cannot switch the kernel's mitigations.
#pragma once

#include "experiment/plan.h"

// Estimates the plan's built-in workloads, and its command if `with_command`, and prints that.
// Returns the list of CostEstimate, which may be empty.
GPtrArray *estimate_plan_and_print(const Plan *plan, bool with_command, GError **error);
