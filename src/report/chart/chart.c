#include "report/chart/chart.h"

const char *chart_keep(Chart *chart, const char *text) {
    return text && *text ? g_string_chunk_insert(chart->texts, text) : NULL;
}

const char *chart_take(Chart *chart, char *text) {
    const char *kept = chart_keep(chart, text);
    g_free(text);
    return kept;
}

Chart *chart_new(const char *title) {
    return NEW(Chart, .title = title, .bars = g_array_new(false, false, sizeof(Bar)),
               .marks = g_array_new(false, false, sizeof(double)), .footnotes = g_ptr_array_new(),
               .texts = g_string_chunk_new(4096));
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

static double unchanged(double value) {
    return value;
}

void chart_fit(Chart *chart, double (*warp)(double), double least_span) {
    warp = warp ? warp : unchanged;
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
