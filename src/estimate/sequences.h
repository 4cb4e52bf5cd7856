// Prices without a comparison: the mitigations' own instruction sequences, timed here and now.
#pragma once

#include "estimate/forecast.h"

// Their `likely` is unknown. `each` receives {mechanism, per, seconds, at_most} for every mechanism
// in use: its price where user code can time it, and otherwise a bound if there is one.
bool sequences_prices(const json_t *in_use, Prices *prices, json_t *each, GError **error);
