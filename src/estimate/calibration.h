// Prices from an earlier comparison of built-in workloads.
#pragma once

#include "estimate/forecast.h"
#include "result/result.h"
#include "stats/ratio.h"

// `cpu` and `state` are this machine's model and state, which a run of the result must match.
bool calibration_prices(const Result *result, const char *cpu, const json_t *state, Prices *prices,
                        GError **error);

// Of a built-in workload's operation, in seconds, over the means of its rounds.
Summary calibration_timing(const Result *result, const Run *run, const char *id);
