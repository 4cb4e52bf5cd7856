// Setting out on a run by reboots.
#pragma once

#include "experiment/plan.h"
#include "switch/site.h"

// Refuses reboots that could not work. `path` is the result's, or NULL when that is elsewhere.
bool departure_check(const Plan *plan, const char *path, GError **error);
// Begins the journey of a run by reboots, unless it is under way. Other runs pass.
bool departure_begin(const Plan *plan, const Site *site, const char *path, GError **error);
