// The schedule for configs that need no boot: one workload after another, each in rounds of fresh
// processes.
#pragma once

#include "experiment/experiment.h"

bool live_run(Experiment *experiment, RoundsCursor *cursor, GError **error);
