// Holding configs to their word: each must read back differently from every config that asks for
// something else.
#pragma once

#include "experiment/executor.h"
#include "experiment/plan.h"

// Marks as not applied each probe whose state is that of a config with other settings. Of two
// such, the one that asked for more is marked. `probes` has one per config.
void proof_compare(const Plan *plan, Outcome *probes);
