// A report laid out as a drawing.
#pragma once

#include "analysis/analysis.h"
#include "report/picture/drawing.h"

// Pages are `page_height` at most. With `one_page`, the tests that do not fit are left out.
Drawing *layout_report(const Analysis *analysis, double page_height, bool one_page);
