#include "explain/report/terminal_tables.h"

#include "explain/report/chart/chart.h"
#include "explain/report/labels.h"

enum { BAR_CELLS = 11, RUNS_PER_TABLE = 2 };
// A short report has tables of tests for so many comparisons, with so many rows among them.
enum { SHORT_TABLES = 3, SHORT_ROWS = 12, SHORT_MEANS = 20 };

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

static int largest_first(const void *left, const void *right) {
    const Cost *costs[] = {*(const Cost *const *)left, *(const Cost *const *)right};
    double sizes[2];
    for (int i = 0; i < 2; i++)
        sizes[i] = fabs(chart_cost_place(costs[i]->estimate.cost)) -
                   1e3 * (costs[i]->verdict == VERDICT_INCONCLUSIVE);
    return (sizes[0] < sizes[1]) - (sizes[0] > sizes[1]);
}

// The costs that get a row. `left_out` receives how many do not.
static GPtrArray *costs_to_show(const Analysis *analysis, const Comparison *comparison,
                                guint *left_out) {
    GPtrArray *costs = g_ptr_array_new();
    for (guint i = 0; i < analysis->tests->len; i++)
        if (comparison->costs[i].verdict != VERDICT_NONE)
            g_ptr_array_add(costs, &comparison->costs[i]);
    guint all = costs->len;
    for (guint i = analysis->is_short && all > 1 ? all : 0; i-- > 0;)
        if (fabs(((const Cost *)costs->pdata[i])->estimate.cost) < LEAST_SHOWN_COST)
            g_ptr_array_remove_index(costs, i);
    guint most = SHORT_ROWS / MIN(analysis->comparisons->len, SHORT_TABLES);
    if (analysis->is_short && costs->len > most) {
        g_ptr_array_sort(costs, largest_first);
        g_ptr_array_set_size(costs, (int)most);
    }
    *left_out = all - costs->len;
    return costs;
}

static void append_costs(const Analysis *analysis, const Comparison *comparison,
                         const Terminal *terminal, GString *out) {
    Scale scale = {0, log1p(0.05)};
    const char *spread = "";
    for (guint i = 0; i < analysis->tests->len; i++) {
        const Cost *cost = &comparison->costs[i];
        scale.least = fmin(scale.least, chart_cost_place(cost->estimate.cost));
        scale.most = fmax(scale.most, chart_cost_place(cost->estimate.cost));
        spread = isnan(cost->estimate.low) ? spread : "95% INTERVAL";
    }
    Table *table = table_new(*terminal, COLUMNS({"TEST", COLUMN_WRAP}, {"COST", COLUMN_RIGHT},
                                                {spread, COLUMN_RIGHT}, {"", COLUMN_LEFT},
                                                {"VERDICT", COLUMN_LEFT}));
    guint left_out = 0;
    g_autoptr(GPtrArray) costs = costs_to_show(analysis, comparison, &left_out);
    FOR_EACH (const Cost, cost, costs)
        add_cost_row(table, ((const Test *)analysis->tests->pdata[cost - comparison->costs])->id,
                     cost, scale);
    if (comparison->overall_tests->len > 1)
        add_cost_row(table, "overall", &comparison->overall, scale);
    table_finish(table, out);
    if (left_out > 0)
        g_string_append_printf(out, "--all shows %u more test%s.\n", left_out,
                               text_plural(left_out));
}

static void append_differences(const Comparison *comparison, const Terminal *terminal,
                               GString *out) {
    g_autoptr(Texts) keys = state_differences(comparison->baseline->state, comparison->run->state);
    if (!comparison->baseline->state || !comparison->run->state || keys->len == 0)
        return;
    g_autoptr(TextMap) before = state_flatten(comparison->baseline->state);
    g_autoptr(TextMap) after = state_flatten(comparison->run->state);
    Table *table = table_new(*terminal, COLUMNS({"IN FORCE", COLUMN_WRAP},
                                                {comparison->baseline->config, COLUMN_WRAP},
                                                {comparison->run->config, COLUMN_WRAP}));
    FOR_EACH (const char, key, keys) {
        table_cell(table, key);
        table_cell(table, text_or(map_get(before, key), "-"));
        table_cell(table, text_or(map_get(after, key), "-"));
    }
    g_string_append_c(out, '\n');
    table_finish(table, out);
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

void terminal_append_costs(const Analysis *analysis, const Terminal *terminal, GString *out) {
    if (analysis->is_short && analysis->comparisons->len > SHORT_TABLES)
        return;
    FOR_EACH (const Comparison, comparison, analysis->comparisons) {
        if (!comparison_has_cost(analysis, comparison))
            continue;
        g_autofree char *run = run_label(analysis, comparison->run);
        g_autofree char *title =
            g_strdup_printf("%s against %s", run, comparison->baseline->config);
        g_string_append_c(out, '\n');
        if (analysis->comparisons->len > 1)
            text_wrap(out, title, 0, terminal->width);
        append_costs(analysis, comparison, terminal, out);
        if (!analysis->is_short)
            append_differences(comparison, terminal, out);
    }
}

void terminal_append_means(const Analysis *analysis, const Terminal *terminal, GString *out) {
    guint lines = analysis->tests->len * ((analysis->result->runs->len + 1) / RUNS_PER_TABLE);
    if (analysis->is_short && lines > SHORT_MEANS) {
        g_string_append_printf(out, "\n--all shows the means of %u test%s.\n", analysis->tests->len,
                               text_plural(analysis->tests->len));
        return;
    }
    g_autofree Measure *measures = g_new(Measure, analysis->tests->len + 1);
    bool any_higher = false;
    for (guint i = 0; i < analysis->tests->len; i++) {
        measures[i] = measure_of(analysis, analysis->tests->pdata[i]);
        any_higher |= measures[i].better == BETTER_HIGHER;
    }
    for (guint first = 0; first < analysis->result->runs->len; first += RUNS_PER_TABLE)
        append_means(analysis, measures, first, terminal, out);
    text_wrap(out,
              any_higher ? "SE is the standard error of N samples. ↑ means that higher is better."
                         : "SE is the standard error of N samples.",
              0, terminal->width);
}
