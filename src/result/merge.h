// Adding one result to another.
#pragma once

#include "result/result.h"

// Adds what `into` lacks. Runs and tests pool by the rules of result_run and result_test.
void result_merge(Result *into, const Result *from);

// The same for many results in turn, without going through `into` again for each.
typedef struct Merger Merger;
Merger *merger_new(Result *into);
void merger_add(Merger *merger, const Result *from);
void merger_free(Merger *merger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merger, merger_free)
