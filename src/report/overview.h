// A report's paragraphs as plain text, for any format to lay out.
#pragma once

#include "analysis/analysis.h"

// The part of the answer that is about several machines together.
GPtrArray *overview_of_fleet(const Analysis *analysis);
// The answer: each comparison's headline, what it reopens and, `with_differences`, what differs.
GPtrArray *overview_answer(const Analysis *analysis, bool with_differences);
// "Warning (code): text"
GPtrArray *overview_warnings(const Analysis *analysis);

extern const char overview_method[], overview_estimate_method[];
