// A fleet's costs, with a row for each machine and config.
#include "analysis/cohorts.h"
#include "report/labels.h"
#include "report/page/markup.h"
#include "result/test_names.h"

enum { MOST_CELLS = 200000, STRONGEST_TINT = 70 };

// The tint grows with the cost's logarithm, and is full at a doubling. The figure is in the cell
// too.
static void append_cell(GString *out, const Cost *cost) {
    if (!cost || cost->verdict == VERDICT_NONE) {
        g_string_append(out, "<td>-");
        return;
    }
    bool is_real = cost->verdict != VERDICT_INCONCLUSIVE && cost->verdict != VERDICT_NEGLIGIBLE;
    double tint = is_real ? STRONGEST_TINT * sqrt(fmin(fabs(log2(1 + cost->estimate.cost)), 1)) : 0;
    g_string_append_printf(out, "<td%s style=--t:%.0f title=\"%s, %s\">%s%s",
                           cost->estimate.cost < 0 ? " class=gain" : "", tint,
                           interval_label(cost).text, verdict_name(cost->verdict),
                           percent_label(cost->estimate.cost).text,
                           cost->verdict == VERDICT_INCONCLUSIVE ? "?" : "");
}

static void append_cohort(GString *out, const Analysis *analysis, const Cohort *cohort,
                          guint tests) {
    g_autofree char *place = g_strjoin(", ", cohort->cpu, cohort->context, NULL);
    g_autofree char *heading =
        g_strdup_printf("%s: %s against %s", place, cohort->config, cohort->baseline);
    g_string_append_printf(out, "<tbody><tr><th scope=rowgroup colspan=%u>", tests + 2);
    append_markup_text(out, heading);
    FOR_EACH (const Comparison, member, cohort->members) {
        markup_element(out, "\n<tr><th scope=row>", member->run->system,
                       g_ptr_array_find(cohort->outliers, member, NULL) ? " <mark>outlier</mark>"
                                                                        : "");
        append_cell(out, machine_cost(analysis, member));
        for (guint i = 0; i < tests; i++)
            append_cell(out, &member->costs[i]);
    }
}

void markup_heat_map(GString *out, const Analysis *analysis) {
    if (analysis->cohorts->len == 0)
        return;
    guint tests = MIN(analysis->tests->len, MOST_CELLS / analysis->comparisons->len);
    g_string_append(out, "<section class=heat><h2>Cost on each machine</h2><p class=scale>Orange "
                         "is extra time and blue is less. "
                         "A question mark is a cost that cannot be told from zero.");
    if (tests < analysis->tests->len)
        g_string_append_printf(out, " These are the first %u tests; --only chooses others.", tests);
    g_string_append(out, "</p><div class=scroll tabindex=0 role=region aria-label=\"Cost on each "
                         "machine\"><table><thead><tr><th>Machine<th>overall");
    for (guint i = 0; i < tests; i++) {
        g_autofree char *name = test_name(analysis->tests->pdata[i]);
        markup_element(out, "<th>", name, "");
    }
    FOR_EACH (const Cohort, cohort, analysis->cohorts)
        append_cohort(out, analysis, cohort, tests);
    g_string_append(out, "</table></div></section>\n");
}
