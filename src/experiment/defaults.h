// What to compare when the user names no config.
#pragma once

#include "experiment/plan.h"

// Sets the configs to what can be switched without a boot, and warns of what cannot.
bool defaults_for_host(Plan *plan, json_t *warnings, GError **error);
