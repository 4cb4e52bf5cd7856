// Charts with a bar for each cost.
#include "analysis/cohorts.h"
#include "analysis/trends.h"
#include "report/chart/chart.h"
#include "report/estimate_view.h"
#include "report/headline.h"
#include "report/labels.h"
#include "result/test_names.h"

double chart_cost_place(double cost) {
    return isnan(cost) ? NAN : log1p(CLAMP(cost, -0.999, 1000));
}

typedef struct {
    const Cost *cost;
    const Run *run;
    int position;

} Entry;

static int largest_first(const Entry *left, const Entry *right) {
    double first = left->cost->estimate.cost;
    double second = right->cost->estimate.cost;
    return (first < second) - (first > second);
}

static Chart *chart_of_entries(const Analysis *analysis, const char *title, GArray *entries) {
    Chart *chart = chart_new(title);
    chart->subtitle = chart_take(chart, headline_baselines(analysis));
    chart->scale = "Extra time for the same work, with 95% intervals, on a logarithmic scale";
    g_array_sort(entries, (GCompareFunc)largest_first);
    for (guint i = 0; i < MIN(entries->len, MOST_COST_BARS); i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        Estimate estimate = entry->cost->estimate;
        const char *run = chart_take(chart, run_label(analysis, entry->run));
        Label interval = interval_label(entry->cost);
        bool of_test = entry->position >= 0;
        Bar bar = {
            .label = of_test ? chart_take(chart, test_name(analysis->tests->pdata[entry->position]))
                             : run,
            .sublabel =
                of_test && (analysis->comparisons->len > 1 || entry->run->emulated) ? run : NULL,
            .value = chart_keep(chart, percent_label(estimate.cost).text),
            .note = chart_take(chart, g_strconcat(interval.text, *interval.text ? ", " : "",
                                                  verdict_name(entry->cost->verdict), NULL)),
            .to = estimate.cost,
            .low = estimate.low,
            .high = estimate.high,
            .colour = chart_colour(analysis, entry->run),
            .uncertain = entry->cost->verdict == VERDICT_INCONCLUSIVE,
            .run = entry->run,
            .position = entry->position};
        g_array_append_val(chart->bars, bar);
    }
    if (entries->len > MOST_COST_BARS)
        g_ptr_array_add(
            chart->footnotes,
            (char *)chart_take(chart, g_strdup_printf("The largest %d of %u costs. Each "
                                                      "test's own chart has them all.",
                                                      MOST_COST_BARS, entries->len)));
    chart_fit(chart, chart_cost_place, log1p(0.05));
    return chart;
}

Chart *chart_of_overall(const Analysis *analysis) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    FOR_EACH (const Comparison, comparison, analysis->comparisons)
        if (comparison->overall_tests->len > 1)
            g_array_append_vals(entries, &(Entry){&comparison->overall, comparison->run, -1}, 1);
    return chart_of_entries(analysis, "Overall cost", entries);
}

Chart *chart_of_costs(const Analysis *analysis) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    for (guint i = 0; i < analysis->tests->len; i++)
        FOR_EACH (const Comparison, comparison, analysis->comparisons)
            if (comparison->costs[i].verdict != VERDICT_NONE)
                g_array_append_vals(entries,
                                    &(Entry){&comparison->costs[i], comparison->run, (int)i}, 1);
    return chart_of_entries(analysis, "Cost of each test", entries);
}

static void add_trend(Chart *chart, const Analysis *analysis, const Trend *trend) {
    guint first = chart->bars->len;
    for (guint i = 0; i < trend->comparisons->len; i++) {
        const Comparison *comparison = trend->comparisons->pdata[i];
        const Cost *cost = machine_cost(analysis, comparison);
        const Cost *change = trend_change_into(analysis, trend, i);
        if (!cost)
            continue;
        Bar bar = {
            .group = chart->bars->len == first
                         ? chart_take(chart, trend_label(analysis, comparison->run))
                         : NULL,
            .label = chart_keep(chart, trend_point(analysis, comparison->run)),
            .sublabel =
                cost_is_step(change)
                    ? chart_take(chart, g_strdup_printf("step %s: %s", step_word(change),
                                                        percent_label(change->estimate.cost).text))
                    : NULL,
            .value = chart_keep(chart, percent_label(cost->estimate.cost).text),
            .note = chart_keep(chart, interval_label(cost).text),
            .to = cost->estimate.cost,
            .low = cost->estimate.low,
            .high = cost->estimate.high,
            .colour =
                chart_colour(analysis, ((const Comparison *)trend->comparisons->pdata[0])->run),
            .uncertain = cost->verdict == VERDICT_INCONCLUSIVE,
            .run = comparison->run,
            .position = -1};
        g_array_append_val(chart->bars, bar);
    }
}

Chart *chart_of_trends(const Analysis *analysis) {
    Chart *chart = chart_new("Trend of the cost");
    chart->scale = "Extra time for the same work, against the baseline in the same context";
    FOR_EACH (const Trend, trend, analysis->trends)
        if (analysis->options.by || (trend->changes->len > 0 && !analysis->is_brief))
            add_trend(chart, analysis, trend);
    chart_fit(chart, chart_cost_place, log1p(0.05));
    return chart;
}

// Their bars are never drawn beside measured ones.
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
    chart_fit(chart, NULL, 0.05);
    return chart;
}
