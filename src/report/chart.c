#include "report/chart.h"

#include "base/list.h"
#include "formats/numbers.h"
#include "report/blame.h"
#include "report/digits.h"
#include "report/headline.h"
#include "report/labels.h"
#include "report/selection.h"

#include <math.h>
#include <string.h>

enum { MOST_MARKS = 60 };

static const char *keep(Chart *chart, const char *text) {
    return text && *text ? g_string_chunk_insert(chart->texts, text) : NULL;
}

static const char *take(Chart *chart, char *text) {
    const char *kept = keep(chart, text);
    g_free(text);
    return kept;
}

static Chart *chart_new(const char *title) {
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){.title = title,
                     .bars = g_array_new(false, false, sizeof(Bar)),
                     .marks = g_array_new(false, false, sizeof(double)),
                     .footnotes = g_ptr_array_new(),
                     .texts = g_string_chunk_new(4096)};
    return chart;
}

void chart_free(Chart *chart) {
    g_array_unref(chart->bars);
    g_array_unref(chart->marks);
    g_ptr_array_unref(chart->footnotes);
    g_string_chunk_free(chart->texts);
    g_free(chart);
}

guint chart_colour(const Analysis *analysis, const Run *run) {
    const GPtrArray *runs = analysis->result->runs;
    const char *seen[CHART_COLOURS];
    guint count = 0;
    for (guint i = 0; count < CHART_COLOURS; i++) {
        const char *config = ((const Run *)runs->pdata[i])->config;
        guint colour = 0;
        while (colour < count && seen[colour] != config)
            colour++;
        if (config == run->config)
            return colour;
        seen[colour] = config;
        count += colour == count;
    }
    return g_str_hash(run->config) % CHART_COLOURS;
}

// Turns values into places. The axis always holds zero.
static void fit_axis(Chart *chart, double (*warp)(double), double least_span) {
    double least = 0;
    double most = least_span;
    double *marks = (double *)chart->marks->data;
    Bar *bars = (Bar *)chart->bars->data;
    for (guint i = 0; i < chart->bars->len; i++) {
        least = fmin(least, fmin(warp(bars[i].to), warp(bars[i].low)));
        most = fmax(most, fmax(warp(bars[i].to), warp(bars[i].high)));
    }
    for (guint i = 0; i < chart->marks->len; i++) {
        least = fmin(least, marks[i]);
        most = fmax(most, marks[i]);
    }
    double span = most > least ? most - least : 1;
    chart->zero = -least / span;
    for (guint i = 0; i < chart->bars->len; i++) {
        double end = (warp(bars[i].to) - least) / span;
        bars[i].from = end < chart->zero ? end : chart->zero;
        bars[i].to = end < chart->zero ? chart->zero : end;
        bars[i].low = (warp(bars[i].low) - least) / span;
        bars[i].high = (warp(bars[i].high) - least) / span;
    }
    for (guint i = 0; i < chart->marks->len; i++)
        marks[i] = (marks[i] - least) / span;
}

static double unchanged(double value) {
    return value;
}

// An interval from two samples can be thousands of percent wide, and would flatten every bar.
static double cost_place(double cost) {
    return isnan(cost) ? NAN : log1p(CLAMP(cost, -0.999, 1000));
}

typedef struct {
    const Cost *cost;
    const Run *run;
    int position;
    double size; // the cost itself, at hand for sorting
} Entry;

static int largest_first(const Entry *left, const Entry *right) {
    double first = left->size;
    double second = right->size;
    return (first < second) - (first > second);
}

static Chart *chart_of_entries(const Analysis *analysis, const char *title, GArray *entries) {
    Chart *chart = chart_new(title);
    chart->subtitle = take(chart, headline_baselines(analysis));
    chart->scale = "Extra time for the same work, with 95% intervals, on a logarithmic scale";
    g_array_sort(entries, (GCompareFunc)largest_first);
    for (guint i = 0; i < MIN(entries->len, MOST_COST_BARS); i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        Estimate estimate = entry->cost->estimate;
        const char *run = take(chart, run_label(analysis, entry->run));
        g_autofree char *interval = interval_label(entry->cost);
        bool of_test = entry->position >= 0;
        Bar bar = {
            .label =
                of_test ? take(chart, test_name(analysis->tests->pdata[entry->position])) : run,
            .sublabel =
                of_test && (analysis->comparisons->len > 1 || entry->run->emulated) ? run : NULL,
            .value = keep(chart, percent_label(estimate.cost).text),
            .note = take(chart, g_strconcat(interval, *interval ? ", " : "",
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
        g_ptr_array_add(chart->footnotes,
                        (char *)take(chart, g_strdup_printf("The largest %d of %u costs. Each "
                                                            "test's own chart has them all.",
                                                            MOST_COST_BARS, entries->len)));
    fit_axis(chart, cost_place, log1p(0.05));
    return chart;
}

Chart *chart_of_overall(const Analysis *analysis) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    FOR_EACH (const Comparison, comparison, analysis->comparisons)
        if (comparison->overall_tests->len > 1)
            g_array_append_vals(entries,
                                &(Entry){&comparison->overall, comparison->run, -1,
                                         comparison->overall.estimate.cost},
                                1);
    return chart_of_entries(analysis, "Overall cost", entries);
}

Chart *chart_of_costs(const Analysis *analysis) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    for (guint i = 0; i < analysis->tests->len; i++)
        FOR_EACH (const Comparison, comparison, analysis->comparisons)
            if (comparison->costs[i].verdict != VERDICT_NONE)
                g_array_append_vals(entries,
                                    &(Entry){&comparison->costs[i], comparison->run, (int)i,
                                             comparison->costs[i].estimate.cost},
                                    1);
    return chart_of_entries(analysis, "Cost of each test", entries);
}

static Bar run_bar(Chart *chart, const Analysis *analysis, const Run *run, int position) {
    const Bar *last =
        chart->bars->len > 0 ? &g_array_index(chart->bars, Bar, chart->bars->len - 1) : NULL;
    bool starts_group = analysis->systems > 1 && (!last || last->run->system != run->system);
    return (Bar){.group = starts_group ? run->system : NULL,
                 .label = run->config,
                 .sublabel = run->emulated ? "emulated" : NULL,
                 .low = NAN,
                 .high = NAN,
                 .first_mark = chart->marks->len,
                 .colour = chart_colour(analysis, run),
                 .run = run,
                 .position = position};
}

// Adds the footnote unless it is there, and refers to it in the note.
static void refer(Chart *chart, GString *note, char *footnote) {
    guint index = 0;
    while (index < chart->footnotes->len &&
           !text_is(strchr(chart->footnotes->pdata[index], ' ') + 1, footnote))
        index++;
    if (index == chart->footnotes->len)
        g_ptr_array_add(chart->footnotes,
                        (char *)take(chart, g_strdup_printf("[%u] %s", index + 1, footnote)));
    text_append_item(note, " ", "[%u]", index + 1);
    g_free(footnote);
}

// Most blocks hold nothing but their run times, and are not worth parsing.
static bool has_details(const Series *series) {
    for (const Stated *block = series->stated; block; block = block->next)
        if (block->text || text_has(block->details, ",") ||
            (block->details && !strstr(block->details, "test-run-times")))
            return true;
    return series->details != NULL;
}

// As many decimals as show two digits of it, and at least two.
static void note_spread(Summary shown, GString *note) {
    if (!isnan(shown.se)) {
        int decimals = shown.se >= 0.1 || shown.se == 0 ? 2 : 1 - (int)floor(log10(shown.se));
        g_string_append(g_string_append(note, "SE ± "),
                        fixed_label(shown.se, MIN(decimals, 15)).text);
        g_string_append(note, ", ");
    }
    append_integer(g_string_append(note, "N = "), (long)shown.n);
}

static void note_details(Chart *chart, const Series *series, Measure measure, GString *note) {
    g_autoptr(json_t) details = stated_details(series);
    for (int greatest = 0; greatest < 2 && !measure.normalised; greatest++) {
        double extreme = stated_extreme(series, details, greatest) * measure.factor;
        if (!isnan(extreme))
            text_append_item(note, ", ", "%s: %s", greatest ? "MAX" : "MIN",
                             value_label(extreme).text);
    }
    const json_t *compiler = json_object_get(details, "compiler-options");
    if (json_text_at(compiler, "compiler"))
        refer(chart, note,
              g_strconcat("(", text_or(json_text_at(compiler, "compiler-type"), "CC"), ") ",
                          json_text_at(compiler, "compiler"),
                          " options: ", json_text_at(compiler, "compiler-options"), NULL));
    if (json_text_at(details, "file-system"))
        refer(chart, note,
              g_strconcat("File system: ", json_text_at(details, "file-system"), NULL));
    if (text_or(json_text_at(details, "install-footnote"), NULL))
        refer(chart, note, g_strdup(json_text_at(details, "install-footnote")));
}

static GArray *values_of(const Series *series) {
    GArray *values = g_array_sized_new(false, false, sizeof(double), series->trial_count);
    const char *points = series->stated ? series->stated->text : NULL;
    for (double value = 0; points && number_scan(&points, &value); points += *points == ',')
        g_array_append_val(values, value);
    for (guint i = 0; series->stated && i < series->trial_count; i++)
        if (series->trials[i].status == STATUS_OK)
            g_array_append_val(values, series->trials[i].value);
    g_autoptr(GArray) samples = series->stated ? NULL : samples_of(series);
    for (guint i = 0; samples && i < samples->len; i++)
        g_array_append_val(values, g_array_index(samples, Sample, i).value);
    return values;
}

static void mark_samples(Chart *chart, const Analysis *analysis, Measure measure, Bar *bar) {
    const Test *test = analysis->tests->pdata[bar->position];
    g_autoptr(GArray) values = values_of(test_series(test, bar->run));
    g_autoptr(GString) list = g_string_sized_new(100);
    double least = INFINITY;
    double most = -INFINITY;
    guint stride = values->len / MOST_MARKS + 1;
    for (guint i = 0; values->len > 1 && i < values->len; i++) {
        double value =
            value_shown(analysis, test, bar->run, measure, g_array_index(values, double, i));
        least = fmin(least, value);
        most = fmax(most, value);
        if (i % stride != 0 || !isfinite(value))
            continue;
        g_array_append_val(chart->marks, value);
        g_string_append(g_string_append(list, value_label(value).text), ", ");
    }
    bar->marks = chart->marks->len - bar->first_mark;
    if (stride > 1)
        g_string_append_printf(list, "(one in %u of %u), ", stride, values->len);
    if (bar->marks > 0)
        bar->samples = take(chart, g_strconcat(list->str, "min ", value_label(least).text, ", max ",
                                               value_label(most).text, NULL));
}

static void add_test_bar(Chart *chart, const Analysis *analysis, guint position, const Run *run,
                         Measure measure) {
    const Test *test = analysis->tests->pdata[position];
    const Series *series = test_series(test, run);
    const Score *score = analysis_score(analysis, test, run);
    Summary shown = summary_shown(analysis, test, run, measure);
    Bar bar = run_bar(chart, analysis, run, (int)position);
    bar.value =
        keep(chart, (shown.n > 0 ? value_label(shown.mean) : score_word(score, series)).text);
    bar.to = shown.mean;
    bar.low = shown.mean - shown.se;
    bar.high = shown.mean + shown.se;
    g_autoptr(GString) note = g_string_sized_new(100);
    if (shown.n > 0 && !test->display)
        note_spread(shown, note);
    if (has_details(series))
        note_details(chart, series, measure, note);
    if (score->failure && score->failure->reason)
        refer(chart, note, g_strdup(score->failure->reason));
    bar.note = keep(chart, note->str);
    const Cost *cost = analysis_cost(analysis, position, run);
    if (cost)
        bar.cost = take(chart, cost_label(cost));
    else if (analysis->baselines[run->index] == run && analysis->comparisons->len > 0)
        bar.cost = "baseline";
    mark_samples(chart, analysis, measure, &bar);
    g_array_append_val(chart->bars, bar);
}

Chart *chart_of_test(const Analysis *analysis, guint position) {
    static const char *const directions[] = {NULL, "lower is better", "higher is better"};
    const Test *test = analysis->tests->pdata[position];
    Measure measure = measure_of(analysis, test);
    Chart *chart = chart_new(NULL);
    chart->of_test = true;
    g_autofree char *versions = test_versions(analysis, test);
    chart->title = take(chart, test->imported ? g_strjoin(" ", test->title, versions, NULL)
                                              : g_strjoin(", version ", test->id, versions, NULL));
    chart->subtitle = test->imported ? test->description : test->title;
    const char *direction = directions[measure.better];
    chart->scale = text_or(
        *measure.unit ? take(chart, g_strjoin(", ", measure.unit, direction, NULL)) : direction,
        "");
    g_autoptr(GPtrArray) runs = selection_bars(analysis, test, true);
    FOR_EACH (const Run, run, runs)
        add_test_bar(chart, analysis, position, run, measure);
    if (test->annotation)
        g_ptr_array_add(chart->footnotes, (char *)test->annotation);
    fit_axis(chart, unchanged, 0);
    return chart;
}

Chart *chart_of_geomeans(const Analysis *analysis) {
    Chart *chart = chart_new("Geometric mean of all test results");
    chart->scale = "Geometric mean, higher is better";
    const GPtrArray *runs = analysis->result->runs;
    FOR_EACH (const Run, baseline, runs)
        FOR_EACH (const Run, run, analysis->baselines[baseline->index] == baseline ? runs : NULL) {
            if (run->system != baseline->system || isnan(analysis->geomeans[run->index]))
                continue;
            Bar bar = run_bar(chart, analysis, run, -1);
            bar.to = analysis->geomeans[run->index];
            bar.value = keep(chart, value_label(bar.to).text);
            g_array_append_val(chart->bars, bar);
        }
    fit_axis(chart, unchanged, 0);
    return chart;
}

static void add_split(Chart *chart, const Attribution *attribution, const Split *split) {
    guint parts = split->shares ? attribution->parts->len : 0;
    Bar whole = {.group = split->test ? take(chart, test_name(split->test)) : "overall",
                 .label = "total",
                 .value = keep(chart, percent_label(split->cost.estimate.cost).text),
                 .note = take(chart, parts > 0 ? interval_label(&split->cost)
                                               : g_strconcat("no shares: ", split->why_not, NULL)),
                 .stacked = parts,
                 .run = attribution->total->run,
                 .position = -1};
    // Until the axis is fitted, these two hold how far the stack reaches on each side.
    for (guint i = 0; i < parts; i++)
        *(split->shares[i].fraction.share < 0 ? &whole.low : &whole.high) +=
            split->shares[i].fraction.share;
    g_array_append_val(chart->bars, whole);
    for (guint i = 0; i < parts; i++) {
        const Part *part = attribution->parts->pdata[i];
        Fraction fraction = split->shares[i].fraction;
        // A total that is barely real gives intervals that would flatten every bar.
        Bar bar = {.label = part->name,
                   .value = keep(chart, share_label(fraction.share).text),
                   .note = take(chart, blame_share_note(&split->shares[i])),
                   .to = fraction.share,
                   .low = fmax(fraction.low, whole.low - 1),
                   .high = fmin(fraction.high, whole.high + 1),
                   .colour = part->parameters ? i % (CHART_COLOURS - 1) : CHART_COLOURS - 1,
                   .run = whole.run,
                   .position = -1};
        g_array_append_val(chart->bars, bar);
    }
}

Chart *chart_of_shares(const Analysis *analysis, const Attribution *attribution) {
    Chart *chart = chart_new("Cost by mechanism");
    g_autofree char *run = run_label(analysis, attribution->total->run);
    chart->of_shares = true;
    chart->subtitle =
        take(chart, g_strdup_printf("%s against %s", run, attribution->total->baseline->config));
    chart->scale = "Shares of the cost in log time, with 95% intervals. The time regained is a "
                   "mean over the orders of switching off.";
    FOR_EACH (const Split, split, attribution->splits)
        add_split(chart, attribution, split);
    FOR_EACH (const Part, part, attribution->parts)
        g_ptr_array_add(chart->footnotes, (char *)take(chart, blame_decision(part)));
    fit_axis(chart, unchanged, 1);
    for (Bar *bar = (Bar *)chart->bars->data, *end = bar + chart->bars->len; bar < end; bar++)
        if (bar->group)
            bar->low = bar->high = NAN;
    return chart;
}

Bar chart_piece(const Chart *chart, const Bar *bar, guint index) {
    Bar piece = bar[1 + index];
    bool leftward = piece.from < chart->zero;
    for (const Bar *earlier = bar + 1; earlier < bar + 1 + index; earlier++) {
        double shift = (earlier->to - earlier->from) * (leftward ? -1 : 1);
        if ((earlier->from < chart->zero) == leftward) {
            piece.from += shift;
            piece.to += shift;
        }
    }
    return piece;
}

char *chart_bar_text(const Chart *chart, const Bar *bar, int cells) {
    static const char *const fills[CHART_COLOURS] = {"█", "░", "▓", "▞", "▒", "▚", "·"};
    GString *text = g_string_new("");
    for (int cell = 0; cell < cells; cell++) {
        double place = (cell + 0.5) / cells;
        const char *fill = " ";
        for (guint i = 0; i < MAX(bar->stacked, 1); i++) {
            Bar piece = bar->stacked > 0 ? chart_piece(chart, bar, i) : *bar;
            if (piece.from <= place && place < piece.to)
                fill = fills[piece.colour];
        }
        g_string_append(text, fill);
    }
    return g_string_free(text, false);
}
