// All that a report says, worked out once for every format.
#pragma once

#include "base/error.h"
#include "report/comparison.h"

typedef struct {
    const char *baseline; // NULL leaves the choice to the result
} AnalysisOptions;

typedef struct {
    const Result *result;
    const char *title;
    GPtrArray *tests;       // those shown, in order
    GPtrArray *comparisons; // every run that is not its system's baseline
    guint systems;
    double *geomeans; // by the run's index
    json_t *warnings;
    Score *scores;
} Analysis;

// The result must outlive it.
Analysis *analysis_new(const Result *result, const AnalysisOptions *options, GError **error);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

const Score *analysis_score(const Analysis *analysis, const Test *test, const Run *run);

// The config's name, after the system's where there are several.
char *analysis_run_name(const Analysis *analysis, const Run *run);
