// The schedule that splits a cost by mechanism: finding the groups, rounds that step down through
// them, and then the cheapest config that keeps some attack paths protected.
#pragma once

#include "experiment/experiment.h"

bool attribution_run(Experiment *experiment, AttributionCursor *cursor, GError **error);
