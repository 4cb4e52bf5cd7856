// What holds for several comparisons or machines is said once, of them all.
#pragma once

#include "explain/analysis/analysis.h"

enum { NAMES_SHOWN = 6 };

// `shared` has their names under the warning's three parts.
void shared_caveats_add(Map *shared, const char *about, const char *code, const char *name,
                        const char *text);
void shared_caveats_say(Analysis *analysis, const Map *shared);
