// What the makers of charts share.
#pragma once

#include "report/chart/chart.h"

Chart *chart_new(const char *title);
// The chart's own copy of a text; NULL for an empty one. The second frees the original.
const char *chart_keep(Chart *chart, const char *text);
const char *chart_take(Chart *chart, char *text);
// These turn the bars' values into places. The axis always holds zero.
void chart_fit(Chart *chart, double (*warp)(double), double least_span);
void chart_fit_linear(Chart *chart, double least_span);
