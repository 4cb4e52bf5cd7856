// What `run` and `resume` share: carrying out one invocation with the user watching.
#pragma once

#include "experiment/experiment.h"
#include "switch/site.h"

// For a run by reboots: says what will happen, and needs `agreed` or a yes at the terminal.
// Other runs pass.
bool conduct_ask_leave(const Plan *plan, const Site *site, const char *path, bool agreed,
                       GError **error);

// Runs and reports, and returns the exit status. A run by reboots that must go on in another boot
// ends with ERROR_REBOOTING.
int conduct(const Plan *plan, Site *site, Store *store, Invocation *invocation, const char *path,
            GError **error);

// What must follow a run by reboots once its result file is closed: the next boot, or the way
// back. It takes the error, which may be NULL, that the run ended with.
int conduct_move_on(int status, GError *ending, bool unattended, GError **error);

// How many boots and how long, and what each config leaves unprotected.
void conduct_describe_reboots(const Plan *plan, GString *out);
