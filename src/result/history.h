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

// The id of the last of our invocations that has a trial of the run, also in an export. NULL for
// other tools' samples. Ids sort by time.
char *history_latest_invocation(const Result *result, const Run *run);
// For each system, the last of those ids.
TextMap *history_newest_by_system(const Result *result);
// Drops the samples that a system's newest invocation measured again. One that ran a single config
// is a boot by hand, which replaces nothing.
void history_keep_newest(Result *result);

// Gives each day of a run a run of its own.
void history_split_days(Result *result);
// Returns a result in which runs that differed only in their day are one. It takes the given one.
Result *history_join_days(Result *result);
