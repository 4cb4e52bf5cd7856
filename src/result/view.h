// A result less some of its runs, which shares all else with it.
#pragma once

#include "result/result.h"

// NULL when it would hold every run, or none.
Result *result_view(const Result *result, bool (*keeps)(const Run *run, const void *context),
                    const void *context);
void result_view_free(Result *view);
