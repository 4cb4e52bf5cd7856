// The report for a terminal: the answer, then the costs, then what they were made from.
#include "report/blame.h"
#include "report/chart/chart.h"
#include "report/failures.h"
#include "report/grids.h"
#include "report/headline.h"
#include "report/labels.h"
#include "report/overview.h"
#include "report/render.h"
#include "report/trend_view.h"

enum { BAR_CELLS = 11, SHARE_CELLS = 16, RUNS_PER_TABLE = 2 };

typedef struct {
    double least, most; // log ratios, since one large cost would flatten all others
} Scale;

static int cell_at(Scale scale, double cost) {
    double position = (chart_cost_place(cost) - scale.least) / (scale.most - scale.least);
    return (int)CLAMP(round(position * (BAR_CELLS - 1)), 0, BAR_CELLS - 1);
}

static char *bar_of(Scale scale, const Cost *cost) {
    int zero = cell_at(scale, 0);
    int value = cell_at(scale, cost->estimate.cost);
    bool has_interval = !isnan(cost->estimate.low);
    GString *bar = g_string_new("");
    for (int cell = 0; cell < BAR_CELLS; cell++) {
        if (cell == zero)
            g_string_append(bar, "│");
        else if (cell >= MIN(zero, value) && cell <= MAX(zero, value))
            g_string_append(bar, "█");
        else if (has_interval && cell >= cell_at(scale, cost->estimate.low) &&
                 cell <= cell_at(scale, cost->estimate.high))
            g_string_append(bar, "─");
        else
            g_string_append_c(bar, ' ');
    }
    return g_strchomp(g_string_free(bar, false));
}

static void add_cost_row(Table *table, const char *name, const Cost *cost, Scale scale) {
    static const TextColour colours[VERDICT_INCONCLUSIVE + 1] = {
        [VERDICT_SLOWER] = RED, [VERDICT_FASTER] = GREEN};
    g_autofree char *bar = bar_of(scale, cost);
    table_cell(table, name);
    table_cell(table, percent_label(cost->estimate.cost).text);
    table_cell(table, interval_label(cost).text);
    table_cell(table, bar);
    table_colour(table, colours[cost->verdict]);
    table_cell(table, verdict_name(cost->verdict));
    table_colour(table, colours[cost->verdict]);
}

static bool append_costs(const Analysis *analysis, const Comparison *comparison,
                         const Terminal *terminal, GString *out) {
    Scale scale = {0, log1p(0.05)};
    guint rows = 0;
    for (guint i = 0; i < analysis->tests->len; i++) {
        scale.least = fmin(scale.least, chart_cost_place(comparison->costs[i].estimate.cost));
        scale.most = fmax(scale.most, chart_cost_place(comparison->costs[i].estimate.cost));
        rows += comparison->costs[i].verdict != VERDICT_NONE;
    }
    if (rows == 0)
        return false;
    Table *table = table_new(*terminal, COLUMNS({"TEST", COLUMN_WRAP}, {"COST", COLUMN_RIGHT},
                                                {"95% INTERVAL", COLUMN_RIGHT}, {"", COLUMN_LEFT},
                                                {"VERDICT", COLUMN_LEFT}));
    for (guint i = 0; i < analysis->tests->len; i++)
        if (comparison->costs[i].verdict != VERDICT_NONE)
            add_cost_row(table, ((const Test *)analysis->tests->pdata[i])->id,
                         &comparison->costs[i], scale);
    if (comparison->overall_tests->len > 1)
        add_cost_row(table, "overall", &comparison->overall, scale);
    g_string_append_c(out, '\n');
    table_finish(table, out);
    return true;
}

static void append_differences(const Comparison *comparison, const Terminal *terminal,
                               GString *out) {
    g_autoptr(Texts) keys = state_differences(comparison->baseline->state, comparison->run->state);
    if (!comparison->baseline->state || !comparison->run->state || keys->len == 0)
        return;
    g_autoptr(TextMap) before = state_flatten(comparison->baseline->state);
    g_autoptr(TextMap) after = state_flatten(comparison->run->state);
    Table *table = table_new(*terminal, COLUMNS({"READ BACK", COLUMN_WRAP},
                                                {comparison->baseline->config, COLUMN_WRAP},
                                                {comparison->run->config, COLUMN_WRAP}));
    FOR_EACH (const char, key, keys) {
        table_cell(table, key);
        table_cell(table, text_or(map_get(before, key), "-"));
        table_cell(table, text_or(map_get(after, key), "-"));
    }
    g_string_append_c(out, '\n');
    table_finish(table, out);
    g_autofree char *reopened = headline_reopened(comparison);
    if (reopened)
        text_wrap(g_string_append_c(out, '\n'), reopened, 0, terminal->width);
}

static void add_score_cells(Table *table, const Score *score, const Series *series) {
    bool scored = score->summary.n > 0;
    Label se = label_printf(score->summary.se < 99.5 ? "±%.2g" : "±%.0f", score->summary.se);
    table_cell(table,
               (scored ? number_label(score->summary.mean) : score_word(score, series)).text);
    table_cell(table, scored && !isnan(score->summary.se) ? se.text : "");
    table_cell(table, scored ? label_printf("%zu", score->summary.n).text : "");
}

static void append_means(const Analysis *analysis, const Measure *measures, guint first_run,
                         const Terminal *terminal, GString *out) {
    const GPtrArray *runs = analysis->result->runs;
    guint end = MIN(first_run + RUNS_PER_TABLE, runs->len);
    Table *table = table_new(*terminal, COLUMNS({"MEAN", COLUMN_WRAP}, {"UNIT", COLUMN_WRAP}));
    for (guint i = first_run; i < end; i++) {
        g_autofree char *name = run_label(analysis, runs->pdata[i]);
        table_column(table, name, text_width(name) > 14 ? COLUMN_WRAP : COLUMN_RIGHT);
        table_column(table, "SE", COLUMN_LEFT);
        table_column(table, "N", COLUMN_RIGHT);
    }
    FOR_EACH (const Test, test, analysis->tests) {
        Measure measure = *measures++;
        g_autofree char *unit =
            g_strconcat(measure.unit, measure.better == BETTER_HIGHER ? " ↑" : "", NULL);
        table_cell(table, test->id);
        table_cell(table, unit);
        for (guint i = first_run; i < end; i++) {
            Score score = *analysis_score(analysis, test, runs->pdata[i]);
            score.summary = summary_shown(analysis, test, runs->pdata[i], measure);
            add_score_cells(table, &score, test_series(test, runs->pdata[i]));
        }
    }
    g_string_append_c(out, '\n');
    table_finish(table, out);
}

static void append_failures(const Analysis *analysis, const Terminal *terminal, GString *out) {
    g_autoptr(GPtrArray) failures = failures_of(analysis);
    FOR_EACH (const Failure, failure, failures) {
        text_wrap(g_string_append_c(out, '\n'), failure->sentence, 2, terminal->width);
        for (GStrv line = failure->last_lines; *line; line++)
            text_wrap(g_string_append(out, "  > "), *line, 4, terminal->width);
    }
}

void terminal_append_grid(const Grid *grid, const Terminal *terminal, GString *out) {
    Table *table = table_new(*terminal, NULL);
    for (guint i = 0; i < grid->cells->len; i++) {
        g_autofree char *heading = g_ascii_strup(grid->cells->pdata[i], -1);
        if (i < grid->columns)
            table_column(table, heading, i < grid->labels ? COLUMN_WRAP : COLUMN_RIGHT);
        else
            table_cell(table, grid->cells->pdata[i]);
    }
    text_wrap(g_string_append_c(out, '\n'), grid->title, 0, terminal->width);
    table_finish(table, out);
}

static void append_shares_chart(const Chart *chart, const Terminal *terminal, GString *out) {
    Table *table =
        table_new(*terminal, COLUMNS({"MECHANISM", COLUMN_WRAP}, {"", COLUMN_LEFT},
                                     {"SHARE", COLUMN_RIGHT}, {"95% INTERVAL", COLUMN_WRAP}));
    FOR_EACH_VALUE (const Bar, bar, chart->bars) {
        g_autofree char *label =
            bar->group ? g_strdup(bar->group) : g_strconcat("  ", bar->label, NULL);
        g_autofree char *drawn = chart_bar_text(chart, bar, SHARE_CELLS);
        table_cell(table, label);
        table_colour(table, bar->group ? BOLD : PLAIN);
        table_cell(table, drawn);
        table_cell(table, bar->value);
        table_cell(table, bar->note);
    }
    g_autofree char *title = g_strdup_printf("%s: %s", chart->title, chart->subtitle);
    text_wrap(g_string_append_c(out, '\n'), title, 0, terminal->width);
    table_finish(table, out);
    g_string_append_c(out, '\n');
    FOR_EACH (const char, footnote, chart->footnotes)
        text_wrap(out, footnote, 2, terminal->width);
}

void terminal_append_shares(const Analysis *analysis, const Terminal *terminal, GString *out) {
    FOR_EACH (const Attribution, attribution, analysis->attributions) {
        g_autoptr(Chart) chart = chart_of_shares(analysis, attribution);
        append_shares_chart(chart, terminal, out);
    }
}

void terminal_append_trends(const Analysis *analysis, const Terminal *terminal, GString *out) {
    g_autoptr(GPtrArray) grids = trend_grids(analysis);
    FOR_EACH (const Grid, grid, grids) {
        terminal_append_grid(grid, terminal, out);
        text_wrap(out, grid->note, 0, terminal->width);
    }
    g_autoptr(Chart) chart = chart_of_trends(analysis);
    if (!analysis->options.by || chart->bars->len == 0)
        return;
    Table *table =
        table_new(*terminal, COLUMNS({"TREND", COLUMN_WRAP}, {"", COLUMN_LEFT}, {"", COLUMN_LEFT}));
    FOR_EACH_VALUE (const Bar, bar, chart->bars) {
        g_autofree char *drawn = chart_bar_text(chart, bar, SHARE_CELLS);
        for (int column = 0; bar->group && column < 3; column++)
            table_cell(table, column == 0 ? bar->group : "");
        table_cell(table, bar->label);
        table_cell(table, drawn);
        table_cell(table, bar->sublabel);
    }
    table_finish(table, g_string_append_c(out, '\n'));
}

static void append_every_run(const Analysis *analysis, const Terminal *terminal, GString *out) {
    if (analysis->comparisons->len == 0 && analysis->count_changes->len == 0) {
        g_autofree char *sentence = headline_without_comparison(analysis);
        text_wrap(g_string_append(out, out->len > 0 ? "\n" : ""), sentence, 0, terminal->width);
    }
    FOR_EACH (const Comparison, comparison, analysis->comparisons) {
        g_autofree char *sentence = headline_of(analysis, comparison);
        if (out->len > 0)
            g_string_append_c(out, '\n');
        text_wrap(out, sentence, 0, terminal->width);
        if (append_costs(analysis, comparison, terminal, out))
            append_differences(comparison, terminal, out);
    }
    g_autoptr(GPtrArray) blame = list_owning(g_free);
    blame_add_answer(analysis, blame);
    FOR_EACH (const char, paragraph, blame)
        text_wrap(g_string_append_c(out, '\n'), paragraph, 0, terminal->width);
    terminal_append_shares(analysis, terminal, out);
    g_autofree Measure *measures = g_new(Measure, analysis->tests->len + 1);
    bool any_higher = false;
    for (guint i = 0; i < analysis->tests->len; i++) {
        measures[i] = measure_of(analysis, analysis->tests->pdata[i]);
        any_higher |= measures[i].better == BETTER_HIGHER;
    }
    for (guint first = 0; analysis->tests->len > 0 && first < analysis->result->runs->len;
         first += RUNS_PER_TABLE)
        append_means(analysis, measures, first, terminal, out);
    if (any_higher)
        g_string_append(
            out, "↑ Higher is better. A positive cost is always extra time for the same work.\n");
}

bool render_measurements(const Analysis *analysis, const Terminal *terminal, GString *out,
                         GError **error) {
    (void)error;
    g_autoptr(GPtrArray) changes = list_owning(g_free);
    trend_add_answer(analysis, changes);
    FOR_EACH (const char, paragraph, changes)
        text_wrap(g_string_append(out, out->len > 0 ? "\n" : ""), paragraph, 0, terminal->width);
    // A history is the whole answer to --by. The counts' functions follow the counts.
    if (analysis->options.by || changes->len > 0)
        terminal_append_trends(analysis, terminal, out);
    if (analysis->options.by) {
        append_failures(analysis, terminal, out);
        return true;
    }
    g_autoptr(GPtrArray) fleet = overview_of_fleet(analysis);
    FOR_EACH (const char, paragraph, fleet)
        text_wrap(g_string_append(out, out->len > 0 ? "\n" : ""), paragraph, 0, terminal->width);
    if (!analysis->is_brief)
        append_every_run(analysis, terminal, out);
    if (changes->len == 0)
        terminal_append_trends(analysis, terminal, out);
    g_autoptr(GPtrArray) summaries = grids_of_summaries(analysis, analysis->options.group_means);
    FOR_EACH (const Grid, grid, summaries)
        terminal_append_grid(grid, terminal, out);
    append_failures(analysis, terminal, out);
    return true;
}

bool render_terminal(const Analysis *analysis, const Terminal *terminal, GString *out,
                     GError **error) {
    terminal_append_estimates(analysis->estimates, terminal, out);
    return analysis_has_only_estimates(analysis) ||
           render_measurements(analysis, terminal, out, error);
}

void terminal_append_estimate_details(const EstimateView *view, const Terminal *terminal,
                                      GString *out) {
    FOR_EACH (const Grid, grid, view->grids) {
        terminal_append_grid(grid, terminal, out);
        if (grid->note)
            text_wrap(out, grid->note, 0, terminal->width);
    }
    text_wrap(g_string_append_c(out, '\n'), view->basis, 0, terminal->width);
    g_string_append(out, "It cannot see:\n");
    FOR_EACH (const char, spot, view->cannot_see)
        text_wrap(g_string_append(out, "  - "), spot, 4, terminal->width);
}

void terminal_append_estimates(const GPtrArray *estimates, const Terminal *terminal, GString *out) {
    g_autoptr(GPtrArray) views = estimate_views(estimates);
    FOR_EACH (const EstimateView, view, views) {
        text_wrap(g_string_append(out, out->len > 0 ? "\n" : ""), view->answer, 0, terminal->width);
        FOR_EACH (const char, warning, view->warnings)
            text_wrap(g_string_append(out, "Warning: "), warning, 2, terminal->width);
        terminal_append_estimate_details(view, terminal, out);
    }
}
