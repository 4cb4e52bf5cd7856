// The System elements of a composite.xml as runs.
#pragma once

#include "formats/composite_parser.h"

// The JSON key, in a System or an Entry, under which our own exports keep what the format has no
// place for. Its value is JSON as a string, since viewers print it.
#define COMPOSITE_EXTENSION "mitibench"

// The suite leaves a result out of its means unless it knows the profile. Tests that have none are
// exported under the suite's own placeholder, which every installation has.
#define PLACEHOLDER_PROFILE "pts/sample-program-1.1.1"

// The System elements that are kept among a run's facts, up to a NULL key.
typedef struct {
    const char *key;
    Field field;
} KeptField;
extern const KeptField kept_system_fields[], kept_generated_fields[];

// A DisplayFormat as a test keeps it: NULL for bars, and for a word that is none.
const char *composite_display(const char *format);

// Gives the facts and the state.
bool system_describe(const Record *system, Run *run, GError **error);

// Turns the identifiers, which the runs hold as their configs, into systems and configs.
void runs_name(Result *result);
