#include "report/page/markup.h"

#include "report/labels.h"
#include "report/overview.h"
#include "report/trend_view.h"

enum { ANSWERS_UNFOLDED = 4 };

void markup_element(GString *out, const char *open, const char *text, const char *close) {
    if (!text || !*text)
        return;
    append_markup_text(g_string_append(out, open), text);
    g_string_append(out, close);
}

// From one place to another, in thousandths of the plot. The style's default start is zero.
static void append_shape(GString *out, char tag, double from, double to) {
    if (!isfinite(from) || !isfinite(to))
        return;
    Label start = from > 0 ? label_printf(";--a:%ld", lrint(from * 1000)) : (Label){""};
    g_string_append(
        out,
        label_printf("<%c style=--b:%ld%s></%c>", tag, lrint(to * 1000), start.text, tag).text);
}

static void append_bar(GString *out, const Chart *chart, const Bar *bar) {
    markup_element(out, "<div class=group>", bar->group, "</div>");
    g_string_append_printf(out, "<div class=\"bar c%d", (int)bar->colour);
    if (bar->uncertain)
        g_string_append(out, " uncertain");
    // The script finds a test's bars by their runs, and a cost's bar by its test.
    if (chart->of_test)
        g_string_append_printf(out, "\" data-run=%d", (int)bar->run->index);
    else
        g_string_append_printf(out, "\" data-test=%d", (int)bar->position);
    append_markup_text(g_string_append(out, "><div class=label>"), bar->label);
    markup_element(out, " <small>", bar->sublabel, "</small>");
    g_string_append(out, "</div><div class=plot>");
    append_shape(out, 'i', bar->from, bar->to);
    for (guint i = 0; i < bar->stacked; i++) {
        Bar piece = chart_piece(chart, bar, i);
        g_string_append_printf(out, "<i class=\"piece c%u\" style=--a:%ld;--b:%ld></i>",
                               piece.colour, lrint(piece.from * 1000), lrint(piece.to * 1000));
    }
    append_shape(out, 'u', bar->low, bar->high);
    for (guint i = 0; i < bar->marks; i++) {
        double place = g_array_index(chart->marks, double, bar->first_mark + i);
        append_shape(out, 's', 0, place);
    }
    markup_element(out, "</div><b>", text_or(bar->value, "-"), "</b><div class=note>");
    markup_element(out, "<span>", bar->note, "</span> ");
    append_markup_text(g_string_append(out, "<span class=cost>"), text_or(bar->cost, ""));
    g_string_append(out, "</span></div></div>\n");
}

static void append_samples(GString *out, const Chart *chart) {
    if (chart->marks->len == 0)
        return;
    g_string_append(out, "<details><summary>Samples</summary><ul>");
    const char *group = NULL;
    FOR_EACH_VALUE (const Bar, bar, chart->bars) {
        group = bar->group ? bar->group : group;
        if (!bar->samples)
            continue;
        markup_element(g_string_append(out, "<li>"), "", group, ": ");
        markup_element(out, "", bar->label, ": ");
        append_markup_text(out, bar->samples);
    }
    g_string_append(out, "</ul></details>");
}

void markup_chart(GString *out, const Chart *chart, const char *heading, guint folded_after) {
    markup_element(out, label_printf("<%s>", heading).text, chart->title,
                   label_printf("</%s>", heading).text);
    markup_element(out, "<p class=case>", chart->subtitle, "</p>");
    markup_element(out, "<p class=scale>", chart->scale, "</p>");
    g_string_append_printf(out, "<div class=bars style=--zero:%d>\n",
                           (int)round(chart->zero * 1000));
    bool folds = folded_after > 0 && chart->bars->len > folded_after;
    for (guint i = 0; i < chart->bars->len; i++) {
        if (folds && i == folded_after)
            g_string_append_printf(out, "<details><summary>%u more</summary>",
                                   chart->bars->len - i);
        append_bar(out, chart, &g_array_index(chart->bars, Bar, i));
    }
    g_string_append(out, folds ? "</details></div>" : "</div>");
    FOR_EACH (const char, footnote, chart->footnotes)
        markup_element(out, "<p class=footnote>", footnote, "</p>");
    append_samples(out, chart);
}

static void append_row(GString *out, const Grid *grid, guint row, bool by_run) {
    bool differs = by_run && grid_row_differs(grid, row);
    g_string_append(out, differs ? "<tr class=differs><th scope=row>" : "<tr><th scope=row>");
    append_markup_text(out, grid_cell(grid, row, 0));
    g_string_append(out, differs ? " <mark>differs</mark>" : "");
    for (guint column = 1, end = 2; column < grid->columns; column = end++) {
        const char *text = grid_cell(grid, row, column);
        while (by_run && end < grid->columns && text_is(grid_cell(grid, row, end), text))
            end++;
        if (end - column > 1)
            g_string_append_printf(out, "<td colspan=%u>", end - column);
        else
            g_string_append(out, column < grid->labels ? "<td>" : "<td class=number>");
        markup_element(out, "<div>", text, "</div>");
    }
    g_string_append_c(out, '\n');
}

void markup_grid(GString *out, const Grid *grid, bool by_run) {
    markup_element(out, "<section><h2>", grid->title, "</h2>");
    markup_element(out, "<p class=scale>", grid->note, "</p>");
    markup_element(out, "<div class=scroll tabindex=0 role=region aria-label=\"", grid->title,
                   "\"><table><thead><tr>");
    for (guint column = 0; column < grid->columns; column++)
        append_markup_text(
            g_string_append(out, column < grid->labels ? "<th>" : "<th class=number>"),
            grid_cell(grid, 0, column));
    g_string_append(out, "<tbody>\n");
    for (guint row = 1; row < grid_rows(grid); row++)
        append_row(out, grid, row, by_run);
    g_string_append(out, "</table></div></section>\n");
}

void markup_answer(GString *out, const Analysis *analysis) {
    g_autoptr(GPtrArray) paragraphs = overview_answer(analysis, false);
    for (guint i = 0; i < paragraphs->len; i++) {
        if (i == ANSWERS_UNFOLDED)
            g_string_append_printf(out, "<details><summary>%u more</summary>", paragraphs->len - i);
        markup_element(out, "<p class=answer>", paragraphs->pdata[i], "</p>\n");
    }
    g_string_append(out, paragraphs->len > ANSWERS_UNFOLDED ? "</details>" : "");
    g_autoptr(Texts) codes = texts_new();
    FOR_EACH (const Warning, warning, analysis->warnings)
        texts_add_once(codes, warning->code);
    g_autofree char *list = texts_join(codes, ", ");
    markup_element(out, "<p class=warning><a href=#warnings>Warnings</a>: ", list, "</p>");
}

void markup_warnings(GString *out, const Analysis *analysis) {
    g_autoptr(GPtrArray) warnings = overview_warnings(analysis);
    FOR_EACH (const char, warning, warnings)
        markup_element(out, "<p class=warning>", warning, "</p>\n");
}

void markup_trends(GString *out, const Analysis *analysis) {
    g_autoptr(Chart) chart = chart_of_trends(analysis);
    if (chart->bars->len > 0) {
        markup_chart(g_string_append(out, "<section class=chart>"), chart, "h2", 0);
        g_string_append(out, "</section>\n");
    }
    g_autoptr(GPtrArray) grids = trend_grids(analysis);
    FOR_EACH (const Grid, grid, grids)
        markup_grid(out, grid, false);
}

void markup_summaries(GString *out, const Analysis *analysis) {
    g_autoptr(GPtrArray) grids = grids_of_summaries(analysis, true);
    FOR_EACH (const Grid, grid, grids)
        markup_grid(out, grid, false);
}
