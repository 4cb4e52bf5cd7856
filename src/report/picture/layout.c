#include "report/picture/layout.h"

#include "report/chart/chart.h"
#include "report/grids.h"
#include "report/headline.h"
#include "report/overview.h"
#include "report/trend_view.h"

// Columns, from the left.
enum { MARGIN = 28, LABEL_END = 290, PLOT_START = 300, PLOT_END = 620, VALUE_END = 730 };
enum { NOTE_START = 742, RIGHT = PICTURE_WIDTH - MARGIN, BAR_HEIGHT = 16, MOST_LINES = 40 };
enum { INK = 0x1b1f24, FAINT = 0x535c66, RULE = 0xd3d8de, ALERT = 0x8a4b00, PAPER = 0xffffff };

static const int fills[CHART_COLOURS] = {0x2b8ccb, 0xe69f00, 0x009e73, 0xcc79a7,
                                         0x56b4e9, 0xd55e00, 0x999999};

typedef struct {
    double size;
    int colour;
    bool bold, right;
} Style;

static const Style title_style = {24, INK, true, false};
static const Style heading_style = {16, INK, true, false};
static const Style body_style = {14, INK, false, false};
static const Style group_style = {12, INK, true, false};
static const Style label_style = {12, INK, false, true};
static const Style value_style = {12, INK, true, true};
static const Style note_style = {11, FAINT, false, false};

typedef struct {
    Drawing *drawing;
    DrawnPage *page; // the last
    double y, page_height;
    bool one_page;
    bool full; // the one page has no room for more
} Pen;

// SVG is drawn in the reader's own font, so this errs on the wide side, as DejaVu Sans does.
static double ems_of(gunichar character) {
    if (character >= 0x80)
        return g_unichar_iszerowidth(character) ? 0 : 1.05;
    if (strchr(" iljI.,:;'|!/\\", (int)character))
        return 0.34;
    if (strchr("ftr()[]-\"", (int)character))
        return 0.45;
    if (strchr("mwMW@%", (int)character))
        return 1;
    return g_ascii_islower(character) || g_ascii_isdigit(character) ? 0.64 : 0.82;
}

// Adds the text's lines, broken at spaces where it can be.
static void wrap(GPtrArray *lines, const char *text, Style style, double room) {
    g_autofree char *printable = text_printable(text);
    double ems = room / style.size / (style.bold ? 1.16 : 1);
    for (const char *start = printable; *(start += strspn(start, " "));) {
        const char *end = start;
        const char *space = NULL;
        for (double used = 0; *end && (used += ems_of(g_utf8_get_char(end))) <= ems;
             end = g_utf8_next_char(end))
            space = *end == ' ' ? end : space;
        end = *end && *end != ' ' && space ? space : end;
        bool last = lines->len + 1 >= MOST_LINES;
        g_ptr_array_add(lines,
                        last && *end ? g_strdup("…") : g_strndup(start, (gsize)(end - start)));
        start = last ? "" : end;
    }
}

static double line_height(Style style) {
    return round(style.size * 1.35);
}

static void begin_page(Pen *pen) {
    pen->page = record_adopt(&drawn_page_codec, &(DrawnPage){.height = pen->page_height});
    g_ptr_array_add(pen->drawing->pages, pen->page);
    pen->y = MARGIN;
}

// False when the one page is full. Room for a last line is kept free.
static bool make_room(Pen *pen, double height) {
    if (pen->y + height > pen->page_height - 2 * MARGIN && pen->y > MARGIN) {
        pen->full = pen->one_page;
        if (!pen->one_page)
            begin_page(pen);
    }
    return !pen->full;
}

static void draw(Pen *pen, DrawnShape shape) {
    g_ptr_array_add(pen->page->shapes, record_adopt(&drawn_shape_codec, &shape));
}

static void draw_box(Pen *pen, double x, double y, double width, double height, int colour) {
    if (width > 0 && isfinite(x + width))
        draw(pen, (DrawnShape){x, y, width, height, .colour = colour});
}

static void draw_line(Pen *pen, const char *text, double x, double top, double room, Style style) {
    draw(pen, (DrawnShape){x, top + style.size, room, NAN, style.colour, g_strdup(text), style.size,
                           style.bold, style.right});
}

static void draw_paragraph(Pen *pen, const char *text, Style style, double gap) {
    g_autoptr(GPtrArray) lines = list_owning(g_free);
    wrap(lines, text, style, RIGHT - MARGIN);
    FOR_EACH (const char, line, lines)
        if (make_room(pen, line_height(style))) {
            draw_line(pen, line, MARGIN, pen->y, RIGHT - MARGIN, style);
            pen->y += line_height(style);
        }
    pen->y += lines->len > 0 && !pen->full ? gap : 0;
}

static double plot_x(double place) {
    return PLOT_START + place * (PLOT_END - PLOT_START);
}

static void draw_plot(Pen *pen, const Chart *chart, const Bar *bar, double height) {
    double top = pen->y + (height - BAR_HEIGHT) / 2;
    double from = plot_x(bar->from);
    double length = plot_x(bar->to) - from;
    draw_box(pen, from, top, length, BAR_HEIGHT, fills[bar->colour]);
    for (guint i = 0; i < bar->stacked; i++) {
        Bar piece = chart_piece(chart, bar, i);
        draw_box(pen, plot_x(piece.from), top, plot_x(piece.to) - plot_x(piece.from) - 1,
                 BAR_HEIGHT, fills[piece.colour]);
    }
    if (bar->uncertain)
        draw_box(pen, from + 2, top + 2, length - 4, BAR_HEIGHT - 4, PAPER);
    draw_box(pen, plot_x(chart->zero) - 0.5, pen->y, 1, height, FAINT);
    draw_box(pen, plot_x(bar->low), top + 7.5, plot_x(bar->high) - plot_x(bar->low), 1, INK);
    draw_box(pen, plot_x(bar->low) - 0.5, top + 4, 1, 8, INK);
    draw_box(pen, plot_x(bar->high) - 0.5, top + 4, 1, 8, INK);
    for (guint i = 0; i < bar->marks; i++)
        draw_box(pen, plot_x(g_array_index(chart->marks, double, bar->first_mark + i)) - 1.5,
                 top + BAR_HEIGHT - 2, 3, 3, FAINT);
}

static void draw_bar(Pen *pen, const Chart *chart, const Bar *bar) {
    const struct {
        const char *texts[2];
        double x, room;
        Style style;
    } columns[] = {{{bar->label, bar->sublabel}, LABEL_END, LABEL_END - MARGIN, label_style},
                   {{bar->value}, VALUE_END, VALUE_END - PLOT_END - 4, value_style},
                   {{bar->note, bar->cost}, NOTE_START, RIGHT - NOTE_START, note_style}};
    GPtrArray *lines[G_N_ELEMENTS(columns)];
    double height = BAR_HEIGHT;
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        lines[i] = list_owning(g_free);
        wrap(lines[i], columns[i].texts[0], columns[i].style, columns[i].room);
        wrap(lines[i], columns[i].texts[1], columns[i].style, columns[i].room);
        height = fmax(height, lines[i]->len * line_height(columns[i].style));
    }
    height += 8;
    if (bar->group && make_room(pen, height + 24))
        draw_paragraph(pen, bar->group, group_style, 2);
    bool fits = make_room(pen, height);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        double step = line_height(columns[i].style);
        for (guint line = 0; fits && line < lines[i]->len; line++)
            draw_line(pen, lines[i]->pdata[line], columns[i].x,
                      pen->y + (height - lines[i]->len * step) / 2 + line * step, columns[i].room,
                      columns[i].style);
        g_ptr_array_unref(lines[i]);
    }
    if (fits) {
        draw_plot(pen, chart, bar, height);
        pen->y += height;
    }
}

// Frees the chart.
static void draw_chart(Pen *pen, Chart *chart) {
    if (chart->bars->len > 0 && make_room(pen, 90 + 44 * MIN(chart->bars->len, 8))) {
        draw_box(pen, MARGIN, pen->y + 8, RIGHT - MARGIN, 1, RULE);
        pen->y += 20;
        draw_paragraph(pen, chart->title, heading_style, 0);
        draw_paragraph(pen, chart->subtitle, body_style, 0);
        draw_paragraph(pen, chart->scale, note_style, 6);
        FOR_EACH_VALUE (Bar, bar, chart->bars)
            draw_bar(pen, chart, bar);
        FOR_EACH (const char, footnote, chart->footnotes)
            draw_paragraph(pen, footnote, note_style, 0);
    }
    chart_free(chart);
}

static void draw_opening(Pen *pen, const Analysis *analysis) {
    draw_paragraph(pen, analysis->title, title_style, 8);
    g_autoptr(GPtrArray) answer = overview_answer(analysis, false);
    FOR_EACH (const char, paragraph, answer)
        draw_paragraph(pen, paragraph, body_style, 8);
    g_autoptr(GPtrArray) warnings = overview_warnings(analysis);
    FOR_EACH (const char, warning, warnings)
        draw_paragraph(pen, warning, (Style){12, ALERT, false, false}, 4);
    FOR_EACH (const Comparison, comparison, analysis->comparisons) {
        g_autofree char *differences = headline_differences(comparison);
        draw_paragraph(pen, differences, note_style, 4);
    }
    g_autofree char *baselines = headline_baselines(analysis);
    draw_paragraph(pen, baselines, note_style, 4);
    draw_paragraph(pen, analysis->result->notes, note_style, 4);
}

// What all runs share is said once.
static void draw_grid(Pen *pen, const Grid *grid) {
    pen->y += 16;
    make_room(pen, 80);
    draw_paragraph(pen, grid->title, heading_style, 4);
    for (guint row = 1; row < grid_rows(grid); row++) {
        bool differs = grid_row_differs(grid, row);
        for (guint column = 1; column < (differs ? grid->columns : 2); column++) {
            g_autofree char *line = g_strconcat(grid_cell(grid, row, 0), differs ? " on " : "",
                                                differs ? grid_cell(grid, 0, column) : "", ": ",
                                                grid_cell(grid, row, column), NULL);
            draw_paragraph(pen, line, note_style, 1);
        }
    }
}

Drawing *layout_report(const Analysis *analysis, double page_height, bool one_page) {
    Pen pen = {
        .drawing = record_new(&drawing_codec), .page_height = page_height, .one_page = one_page};
    begin_page(&pen);
    draw_opening(&pen, analysis);
    draw_chart(&pen, chart_of_estimates(analysis));
    draw_chart(&pen, chart_of_trends(analysis));
    FOR_EACH (const Attribution, attribution, analysis->attributions)
        draw_chart(&pen, chart_of_shares(analysis, attribution));
    draw_chart(&pen, chart_of_overall(analysis));
    draw_chart(&pen, chart_of_costs(analysis));
    draw_chart(&pen, chart_of_geomeans(analysis));
    for (guint i = 0; i < analysis->tests->len && !pen.full && !analysis->is_brief; i++)
        draw_chart(&pen, chart_of_test(analysis, i));
    if (pen.full)
        draw_line(
            &pen,
            "The picture ends here. The PDF and the page hold every test; --only chooses some.",
            MARGIN, pen.y + 8, RIGHT - MARGIN, body_style);
    if (one_page) {
        pen.page->height = ceil(pen.y + MARGIN * (pen.full ? 2 : 1));
        return pen.drawing;
    }
    g_autoptr(GPtrArray) grids = trend_grids(analysis);
    g_ptr_array_extend_and_steal(grids, grids_of_runs(analysis));
    FOR_EACH (const Grid, grid, grids)
        draw_grid(&pen, grid);
    pen.y += 16;
    draw_paragraph(&pen, overview_method, note_style, 0);
    return pen.drawing;
}
