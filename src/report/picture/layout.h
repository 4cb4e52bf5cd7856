// A report laid out as pages of boxes and lines of text, which SVG and the painter both draw.
#pragma once

#include "analysis/analysis.h"
#include "base/json.h"

enum { PICTURE_WIDTH = 1000 };

// An array of pages, each {height, shapes}. A shape is {x, y, colour} with either {width, height},
// or {text, size, bold, right, room}: y is then the baseline, and `room` the width it may take.
// Pages are `page_height` at most. With `one_page`, the tests that do not fit are left out.
json_t *layout_report(const Analysis *analysis, double page_height, bool one_page);
