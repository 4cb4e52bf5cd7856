// The page's building blocks.
#pragma once

#include "base/json.h"
#include "report/chart/chart.h"
#include "report/grids.h"

// From the page's start to its first heading, and from its footer to the end of its main part.
void markup_head(GString *out, const char *title);
void markup_foot(GString *out);
// Nothing for an empty text. `open` is our own markup, such as "<p class=note>".
void markup_element(GString *out, const char *open, const char *text, const char *close);
// Bars past `folded_after`, unless that is 0, go into a part that the reader can open.
void markup_chart(GString *out, const Chart *chart, const char *heading, guint folded_after);
// With `by_run`, equal neighbours are merged and rows that differ are marked.
void markup_grid(GString *out, const Grid *grid, bool by_run);

// The parts that depend on the baseline.
void markup_answer(GString *out, const Analysis *analysis);
void markup_heat_map(GString *out, const Analysis *analysis);
void markup_warnings(GString *out, const Analysis *analysis);
void markup_trends(GString *out, const Analysis *analysis);
void markup_summaries(GString *out, const Analysis *analysis);

// What the script needs to sort the tests and to change the baseline, as JSON.
json_t *views_describe(const Analysis *analysis);
