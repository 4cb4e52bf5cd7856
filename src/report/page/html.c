// The report as one page that needs nothing else, not even its script.
#include "build_config.h"
#include "report/failures.h"
#include "report/headline.h"
#include "report/labels.h"
#include "report/overview.h"
#include "report/page/markup.h"
#include "report/render.h"
#include "result/test_names.h"

enum { COSTS_UNFOLDED = 24 };

static const unsigned char style[] = {
#include "report/page.css.h"
    0};
static const unsigned char script[] = {
#include "report/page.js.h"
    0};

static const char controls[] =
    "<form id=controls autocomplete=off hidden>"
    "<label>Search <input id=search type=search></label>"
    "<label>Sort <select id=sort><option value=\"\">as listed<option>cost<option>title"
    "<option>unit<option value=time>run time</select></label>"
    "<label>Baseline <select id=baseline><option value=\"\">as reported</select></label>"
    "<label><input id=affected type=checkbox> Hide unaffected tests (within 1%)</label>"
    "<label>Theme <select id=theme><option value=\"\">automatic<option>light<option>dark</select>"
    "</label><output id=count aria-live=polite></output></form>\n";

void markup_head(GString *out, const char *title) {
    g_string_append(out, PAGE_OPENING
                    "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                    "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                    "<link rel=icon href=\"data:,\">\n");
    markup_element(out, "<title>", title, "</title>\n");
    g_string_append_printf(out, "<style>\n%s</style>\n<main>", style);
    markup_element(out, "<h1>", title, "</h1>\n");
}

void markup_foot(GString *out) {
    g_string_append(out, "<footer>mitibench " MITIBENCH_VERSION "</footer></main>\n");
}

static void append_chart_section(GString *out, const char *id, Chart *chart, guint folded_after) {
    g_string_append_printf(out, "<section class=chart id=%s%s>", id,
                           chart->bars->len > 0 ? "" : " hidden");
    markup_chart(out, chart, "h2", folded_after);
    g_string_append(out, "</section>\n");
    chart_free(chart);
}

static void append_overview_row(GString *out, const Analysis *analysis, guint position) {
    const Test *test = analysis->tests->pdata[position];
    Measure measure = measure_of(analysis, test);
    g_autofree char *name = test_name(test);
    g_string_append_printf(out, "<tr><th scope=row><a href=#test-%u>", position);
    append_markup_text(out, name);
    append_markup_text(g_string_append(out, "</a> <small>"), measure.unit);
    g_string_append(out, measure.better == BETTER_HIGHER ? " ↑</small>" : "</small>");
    FOR_EACH (const Run, run, analysis->result->runs) {
        Summary shown = summary_shown(analysis, test, run, measure);
        const Cost *cost = analysis_cost(analysis, position, run);
        Label value = shown.n > 0
                          ? value_label(shown.mean)
                          : score_word(analysis_score(analysis, test, run), test_series(test, run));
        markup_element(out, "<td>", value.text, "<small>");
        g_string_append(out, cost ? percent_label(cost->estimate.cost).text : "");
        g_string_append(out, "</small>");
    }
    g_string_append_c(out, '\n');
}

static void append_overview(GString *out, const Analysis *analysis) {
    g_string_append(out, "<section id=overview><h2>Overview</h2><p class=scale>Means, with their "
                         "costs below. ↑ marks a unit where higher is better.</p><div class=scroll "
                         "tabindex=0 role=region aria-label=Overview><table><thead><tr><th>Test");
    FOR_EACH (const Run, run, analysis->result->runs) {
        g_autofree char *label = run_label(analysis, run);
        markup_element(out, "<th class=number>", label, "");
    }
    g_string_append(out, "<tbody>\n");
    for (guint i = 0; i < analysis->tests->len; i++)
        append_overview_row(out, analysis, i);
    g_string_append(out, "</table></div></section>\n");
}

static void append_tests(GString *out, const Analysis *analysis) {
    g_string_append(out, "<h2>Results</h2><p class=scale>Error bars span one standard error, and "
                         "dots are samples.</p><div id=tests>\n");
    for (guint i = 0; i < analysis->tests->len; i++) {
        g_autoptr(Chart) chart = chart_of_test(analysis, i);
        g_string_append_printf(out, "<section class=\"chart test\" id=test-%u style=--bars:%u>", i,
                               chart->bars->len);
        markup_chart(out, chart, "h3", 0);
        g_string_append(out, "</section>\n");
    }
    g_string_append(out, "</div>\n");
}

static void append_script(GString *out, const Analysis *analysis) {
    g_autoptr(json_t) views = views_describe(analysis);
    g_autofree char *dumped = json_dumps(views, JSON_COMPACT | JSON_REAL_PRECISION(9));
    // No text may close the element.
    g_auto(GStrv) pieces = g_strsplit(dumped, "<", -1);
    g_autofree char *data = g_strjoinv("\\u003c", pieces);
    g_string_append_printf(
        out, "<script type=application/json id=data>%s</script>\n<script>\n%s</script>\n</html>\n",
        data, script);
}

static void append_estimates(GString *out, const Analysis *analysis) {
    if (analysis->estimates->len == 0)
        return;
    append_chart_section(out, "estimates", chart_of_estimates(analysis), COSTS_UNFOLDED);
    g_autoptr(GPtrArray) views = estimate_views(analysis->estimates);
    FOR_EACH (const EstimateView, view, views) {
        markup_element(out, "<p class=answer>", views->len > 1 ? view->answer : NULL, "</p>");
        FOR_EACH (const Grid, grid, view->grids)
            markup_grid(out, grid, false);
        markup_element(out, "<p>", view->basis, " The estimate cannot see:</p><ul>");
        FOR_EACH (const char, spot, view->cannot_see)
            markup_element(out, "<li>", spot, "");
        g_string_append(out, "</ul>\n");
    }
}

static void append_failures(GString *out, const Analysis *analysis) {
    g_autoptr(GPtrArray) failures = failures_of(analysis);
    if (failures->len == 0)
        return;
    g_string_append(out, "<section id=failures><h2>Failures and skips</h2>");
    FOR_EACH (const Failure, failure, failures) {
        markup_element(out, "<p>", failure->sentence, "</p>");
        for (GStrv line = failure->last_lines; *line; line++)
            markup_element(out, "<samp>", *line, "</samp>");
    }
    g_string_append(out, "</section>\n");
}

static void append_every_run(GString *out, const Analysis *analysis) {
    g_string_append(out, controls);
    for (guint i = 0; i < analysis->attributions->len; i++) {
        g_autofree char *id = g_strdup_printf("shares-%u", i);
        append_chart_section(out, id, chart_of_shares(analysis, analysis->attributions->pdata[i]),
                             0);
    }
    append_chart_section(out, "overall", chart_of_overall(analysis), COSTS_UNFOLDED);
    append_chart_section(out, "costs", chart_of_costs(analysis), COSTS_UNFOLDED);
    g_autoptr(GPtrArray) grids = grids_of_runs(analysis);
    FOR_EACH (const Grid, grid, grids)
        markup_grid(out, grid, true);
    append_overview(out, analysis);
    append_tests(out, analysis);
    append_chart_section(out, "geomeans", chart_of_geomeans(analysis), 0);
}

bool render_html(const Analysis *analysis, const Terminal *terminal, GString *out, GError **error) {
    (void)terminal, (void)error;
    markup_head(out, analysis->title);
    markup_answer(g_string_append(out, "<div id=answer>"), analysis);
    g_string_append(out, "</div>");
    g_autofree char *baselines = headline_baselines(analysis);
    markup_element(out, "<p class=scale id=baselines>", baselines, "</p>");
    markup_element(out, "<p class=notes>", analysis->result->source->description, "</p>");
    markup_element(out, "<p class=notes>", analysis->result->notes, "</p>");
    markup_trends(g_string_append(out, "<div id=trends>"), analysis);
    markup_heat_map(g_string_append(out, "</div><div id=heat>"), analysis);
    g_string_append(out, "</div>");
    append_estimates(out, analysis);
    bool only_estimates = analysis_has_only_estimates(analysis);
    bool in_full = !analysis->is_brief && !only_estimates;
    if (in_full)
        append_every_run(out, analysis);
    append_failures(out, analysis);
    markup_summaries(g_string_append(out, "<div id=summaries>"), analysis);
    markup_element(out, "</div><section><h2>Method and warnings</h2><p>",
                   only_estimates ? overview_estimate_method : overview_method, "</p>");
    markup_warnings(g_string_append(out, "<div id=warnings>"), analysis);
    markup_foot(g_string_append(out, "</div></section>"));
    if (in_full)
        append_script(out, analysis);
    return true;
}
