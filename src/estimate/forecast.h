// From counts and prices to a cost.
#pragma once

#include "base/json.h"
#include "estimate/counting.h"

typedef struct {
    Range of[EVENT_KINDS];     // extra seconds for each event
    double whole[EVENT_KINDS]; // the seconds that one such event takes in all
    Range of_kernel_time;      // the part of the kernel's other time that is extra
    double most;               // the part of all CPU time that can be extra
} Prices;

typedef struct {
    Range seconds;
    Range cpu_cost, wall_cost; // a `high` is NaN where there is no bound
} Forecast;

Forecast forecast_of(const Counts *counts, const Prices *prices);

// What it cannot see, as texts. `in_use` names mechanisms.
json_t *forecast_blind_spots(const Counts *counts, const json_t *in_use, bool calibrated);
