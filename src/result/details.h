// What the trials of a series told of themselves. A result keeps it as text, since few reports show
// it. The keys are those of the Phoronix Test Suite where it has one.
#pragma once

#include "result/result.h"

// Keeps the extremes of all that the program reported, and otherwise the latest of each key.
// `least` and `most` may be NaN.
void series_add_details(Result *result, Series *series, const TextMap *details, double least,
                        double most);
// Never NULL.
TextMap *series_details(const Series *series);
// The same, with those of its stated blocks.
TextMap *series_all_details(const Series *series);

// Of an exact count: each kernel function's part in the latest trial, the largest first.
void series_set_functions(Result *result, Series *series, const TextMap *functions);
// NULL when it has none.
TextMap *series_functions(const Series *series);

// The least or greatest value that the program itself reported, from the series' details. NaN when
// it reported none.
double series_extreme(const Series *series, const TextMap *details, bool greatest);
// The time that all its trials took; 0 when unknown.
double series_seconds(const Series *series);
