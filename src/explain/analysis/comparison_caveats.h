// The warnings about a cost: what else differs between its two sides, and what is too thin.
#pragma once

#include "explain/analysis/observed.h"
#include "explain/analysis/trends.h"

// Each adds to the shared caveats.
void caveats_of_comparison(Analysis *analysis, const Comparison *comparison, Map *shared);
void caveats_of_observed(Analysis *analysis, const ObservedCost *observed, Map *shared);
void caveats_of_change(Analysis *analysis, const Change *change, Map *shared);
