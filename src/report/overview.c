#include "report/overview.h"

#include "analysis/cohorts.h"
#include "report/blame.h"
#include "report/estimate_view.h"
#include "report/headline.h"
#include "report/trend_view.h"

const char overview_method[] =
    "A cost is extra time for the same work, from the two means. The overall cost is the geometric "
    "mean over the tests that both configs completed, without instruction timings and controls. "
    "Intervals are 95% and per test. A cost is slower or faster when p is below 0.05 after Holm's "
    "adjustment, negligible when its interval lies within 1% of zero, and otherwise inconclusive. "
    "Unreplicated means one boot or block of trials a side: its interval shows only the spread "
    "inside that block, and a repeat may well fall outside it.";

const char overview_estimate_method[] =
    "Nothing was switched or measured. An estimate is how often the kernel meets each mechanism, "
    "times that mechanism's price on this CPU. Its range is no confidence interval, and has been "
    "checked against measurements only for Safe RET and retpolines.";

enum { OUTLIERS_NAMED = 10 };

static char *cohort_sentence(const Analysis *analysis, const Cohort *cohort) {
    GString *text = g_string_new("");
    const Run *run = ((const Comparison *)cohort->members->pdata[0])->run;
    g_autofree char *place = g_strjoin(" and ", cohort->cpu, cohort->context, NULL);
    g_string_printf(
        text,
        "On %u machine%s with %s%s, the median cost of %s against %s is %s (%s to %s across them).",
        cohort->members->len, text_plural(cohort->members->len), place,
        run->emulated ? " (emulated)" : "", cohort->config, cohort->baseline,
        percent_label(cohort->median).text, percent_label(cohort->least).text,
        percent_label(cohort->most).text);
    g_autoptr(GPtrArray) names = list_owning(g_free);
    FOR_EACH (const Comparison, outlier, cohort->outliers)
        g_ptr_array_add(
            names,
            g_strdup_printf("%s (%s)", outlier->run->system,
                            percent_label(machine_cost(analysis, outlier)->estimate.cost).text));
    g_autofree char *some = text_name_some(names, OUTLIERS_NAMED);
    if (names->len > 0)
        g_string_append_printf(text, " Outliers: %s.", some);
    return g_string_free(text, false);
}

GPtrArray *overview_of_fleet(const Analysis *analysis) {
    GPtrArray *paragraphs = list_owning(g_free);
    FOR_EACH (const Cohort, cohort, analysis->cohorts)
        g_ptr_array_add(paragraphs, cohort_sentence(analysis, cohort));
    FOR_EACH (const Cohort, cohort, analysis->is_brief ? analysis->cohorts : NULL) {
        g_autofree char *headline = headline_of(analysis, cohort->members->pdata[0]);
        g_autofree char *reopened = headline_reopened(cohort->members->pdata[0]);
        g_ptr_array_add(paragraphs, g_strjoin(" ", "One of them:", headline, reopened, NULL));
    }
    FOR_EACH (const Comparison, comparison, analysis->is_brief ? analysis->comparisons : NULL)
        if (!machine_cost(analysis, comparison))
            g_ptr_array_add(paragraphs, headline_of(analysis, comparison));
    if (analysis->is_brief)
        g_ptr_array_add(paragraphs,
                        g_strdup("'mitibench report --system NAME' shows a machine in full."));
    return paragraphs;
}

GPtrArray *overview_answer(const Analysis *analysis, bool with_differences) {
    GPtrArray *paragraphs = list_owning(g_free);
    g_autoptr(GPtrArray) views = estimate_views(analysis->estimates);
    FOR_EACH (EstimateView, view, views)
        g_ptr_array_add(paragraphs, g_steal_pointer(&view->answer));
    trend_add_answer(analysis, paragraphs);
    g_ptr_array_extend_and_steal(paragraphs, overview_of_fleet(analysis));
    if (analysis->is_brief || analysis_has_only_estimates(analysis))
        return paragraphs;
    if (analysis->comparisons->len == 0 && analysis->count_changes->len == 0)
        g_ptr_array_add(paragraphs, headline_without_comparison(analysis));
    FOR_EACH (const Comparison, comparison, analysis->comparisons) {
        g_autofree char *headline = headline_of(analysis, comparison);
        g_autofree char *reopened = headline_reopened(comparison);
        char *differences = with_differences ? headline_differences(comparison) : NULL;
        g_ptr_array_add(paragraphs, g_strjoin(" ", headline, reopened, NULL));
        if (differences)
            g_ptr_array_add(paragraphs, differences);
    }
    blame_add_answer(analysis, paragraphs);
    return paragraphs;
}

GPtrArray *overview_warnings(const Analysis *analysis) {
    GPtrArray *lines = list_owning(g_free);
    FOR_EACH (const Warning, warning, analysis->warnings)
        g_ptr_array_add(lines, g_strdup_printf("Warning (%s): %s", warning->code, warning->text));
    return lines;
}
