// What a run by boots will do to a machine, and setting out on one by reboots.
#pragma once

#include "experiment/plan.h"
#include "switch/site.h"

// How many boots and how long, and what each config leaves unprotected.
void notice_of_reboots(const Plan *plan, GString *out);
// Every change, for a dry run.
bool notice_of_changes(const Plan *plan, Site *site, GString *out, GError **error);

// Refuses reboots that could not work. `path` is the result's, or NULL when that is elsewhere.
bool notice_check_reboots(const Plan *plan, const char *path, GError **error);
// Begins the journey of a run by reboots, unless it is under way. Other runs pass.
bool notice_set_out(const Plan *plan, const Site *site, const char *path, GError **error);
