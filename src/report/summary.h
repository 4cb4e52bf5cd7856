// Figures over many tests, as the JSON report has them. The other formats' tables come from these.
#pragma once

#include "report/analysis.h"

// Geometric and harmonic means of each run: overall, then for each family or suite until there
// are `most` figures.
json_t *summary_means(const Analysis *analysis, size_t most);
// How often each run came first and last, by value alone.
json_t *summary_places(const Analysis *analysis);
// Pairs of runs on different systems, the one that is ahead first.
json_t *summary_across_systems(const Analysis *analysis);
