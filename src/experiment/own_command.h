// The workload for a command that follows "--".
#pragma once

#include "experiment/plan.h"

// Adds it to the plan, if the plan's options have one.
bool plan_add_command(Plan *plan, GError **error);
