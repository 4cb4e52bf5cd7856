#pragma once

#include "result/result.h"

// What `run` and `resume` show when they end.
bool report_after_run(const Result *result, const char *path, const char *baseline, GError **error);
