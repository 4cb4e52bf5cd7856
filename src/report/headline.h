// The answer in words.
#pragma once

#include "analysis/analysis.h"

// One sentence: the cost, on which tests, and what was switched. A second one follows where a
// guest's mitigations are not its host's.
char *headline_of(const Analysis *analysis, const Comparison *comparison);
// For a result that holds no comparison.
char *headline_without_comparison(const Analysis *analysis);

// What the side with less protection gives up, as a sentence; NULL when neither does.
char *headline_reopened(const Comparison *comparison);

// Every aspect of the state that differs, with both texts. NULL when none does or it is unknown.
char *headline_differences(const Comparison *comparison);
// Names each system's baseline. Empty where there are only estimates.
char *headline_baselines(const Analysis *analysis);
