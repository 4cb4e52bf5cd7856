// Dates. Samples of different days pool in a result, and a report can take them apart again. The
// rows of a CSV file keep their days apart, and a report can pool them.
#pragma once

#include "result/result.h"

// As 2026-01-31: the first day on which the run was measured. Empty when that is unknown.
Label history_first_day(const Result *result, const Run *run);
// The day on which an invocation began. Empty when that is unknown, as for NULL.
Label history_day_of(const Result *result, const char *id);
// Whether it is one of ours, whose id tells the day.
bool history_invocation_has_day(const char *id);

// Gives each day of a run a run of its own.
void history_split_days(Result *result);
// Returns a result in which runs that differed only in their day are one. It spoils the given one.
Result *history_join_days(Result *result);
