// report --fail-over: a gate for scripts, which must never pass for want of a measurement.
#pragma once

#include "analysis/analysis.h"

// Says why on standard error, and names what it cannot judge.
bool fail_over_trips(const Analysis *analysis, double limit);
