// The chart of the estimates. Their bars are never drawn beside measured ones.
#include "report/chart/making.h"
#include "report/estimate_view.h"

Chart *chart_of_estimates(const Analysis *analysis) {
    Chart *chart = chart_new("Estimates, not measurements");
    chart->scale = "Extra time for the same work, with each estimate's range";
    const CostEstimate *previous = NULL;
    FOR_EACH (const CostEstimate, estimate, analysis->estimates) {
        bool starts_group = !previous || !text_is(previous->invocation, estimate->invocation);
        previous = estimate;
        Bar bar = {.group = starts_group
                                ? chart_take(chart, g_strconcat(estimate->system,
                                                                estimate->emulated ? " (emulated), "
                                                                                   : ", ",
                                                                estimate->started, NULL))
                                : NULL,
                   .label = estimate->test,
                   .value = chart_keep(chart, estimated_cost_label(estimate->cost.likely).text),
                   .note = chart_take(chart, g_strconcat("estimated, ",
                                                         estimated_range_label(estimate->cost).text,
                                                         NULL)),
                   .to = estimate->cost.likely,
                   .low = estimate->cost.low,
                   .high = estimate->cost.high,
                   .uncertain = true,
                   .position = -1};
        g_array_append_val(chart->bars, bar);
    }
    chart_fit_linear(chart, 0.05);
    return chart;
}
