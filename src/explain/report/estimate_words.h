// The figures and names of an estimate, as every view of it words them.
#pragma once

#include "result/cost_estimate.h"

// Two significant digits, since an estimate has no more: "62%", "0.4%".
Label estimated_cost_label(double cost);
// "41 to 95%"
Label estimated_range_label(Range cost);
// "7.3 ns for each return, timed on this CPU"
char *price_in_words(const Price *price, bool is_of_other_machine);
// With its file, if it is another machine than the one that ran the work.
char *estimate_machine_name(const CostEstimate *estimate);
// It takes a percentage.
#define KNOWN_ERROR_SENTENCE                                                                       \
    "In checks against real costs, half of such estimates were off by more than %.0f%% of the "    \
    "true cost."

// The unchecked mechanisms that have a bound worth showing, or else those with none. NULL for none.
char *estimate_unchecked_names(const CostEstimate *estimate, bool with_bound);
// Then the likeliest figure of the checked mechanisms alone would mislead.
bool estimate_is_mostly_unchecked(const CostEstimate *estimate);
// The likeliest; 0 for a mechanism that it does not price.
double estimate_cost_of(const CostEstimate *estimate, const char *mechanism);
