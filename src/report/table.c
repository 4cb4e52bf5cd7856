#include "report/table.h"

#include <libsmartcols/libsmartcols.h>

enum { MAX_COLUMNS = 16, LEAST_WRAPPED_WIDTH = 12, GAP = 2 };

typedef struct {
    char *text;
    const char *colour;
} Cell;

struct Table {
    Terminal terminal;
    guint columns;
    ColumnKind kinds[MAX_COLUMNS];
    int widths[MAX_COLUMNS];
    bool has_headings;
    GArray *cells; // the headings first
};

Table *table_new(Terminal terminal, const TableColumn *columns) {
    Table *table =
        NEW(Table, .terminal = terminal, .cells = g_array_new(false, false, sizeof(Cell)));
    for (; columns && columns->heading; columns++)
        table_column(table, columns->heading, columns->kind);
    return table;
}

static void add_cell(Table *table, guint column, const char *text) {
    Cell cell = {text_printable(text), NULL};
    g_array_append_val(table->cells, cell);
    table->widths[column] = MAX(table->widths[column], text_width(cell.text));
}

void table_column(Table *table, const char *heading, ColumnKind kind) {
    g_assert(table->columns < MAX_COLUMNS);
    table->kinds[table->columns] = kind;
    table->has_headings |= heading != NULL;
    add_cell(table, table->columns++, heading);
    table_colour(table, "bold");
}

void table_cell(Table *table, const char *text) {
    add_cell(table, table->cells->len % table->columns, text);
}

Table *table_of_pairs(Terminal terminal) {
    Table *table = table_new(terminal, NULL);
    table_column(table, NULL, COLUMN_LEFT);
    table_column(table, NULL, COLUMN_WRAP);
    return table;
}

void table_pair(Table *table, const char *key, char *value) {
    if (text_or(value, NULL)) {
        table_cell(table, key);
        table_colour(table, "bold");
        table_cell(table, value);
    }
    g_free(value);
}

void table_colour(Table *table, const char *colour) {
    g_array_index(table->cells, Cell, table->cells->len - 1).colour = colour;
}

// Takes from the widest column that may wrap, until the table fits.
static void narrow(Table *table) {
    int total = GAP * ((int)table->columns - 1);
    for (guint i = 0; i < table->columns; i++)
        total += table->widths[i];
    for (; total > table->terminal.width; total--) {
        int *widest = NULL;
        for (guint i = 0; i < table->columns; i++)
            if (table->kinds[i] == COLUMN_WRAP && (!widest || table->widths[i] > *widest))
                widest = &table->widths[i];
        if (!widest || *widest <= LEAST_WRAPPED_WIDTH)
            return;
        --*widest;
    }
}

// libsmartcols would wrap in the middle of a word, so it is handed the lines.
static void set_cell(const Table *table, struct libscols_line *line, guint column,
                     const Cell *cell) {
    g_autoptr(GString) lines = g_string_new("");
    if (text_width(cell->text) > table->widths[column])
        text_wrap(lines, cell->text, 0, table->widths[column]);
    scols_line_set_data(line, column, lines->len > 0 ? g_strchomp(lines->str) : cell->text);
    if (cell->colour)
        scols_cell_set_color(scols_line_get_cell(line, column), cell->colour);
}

static struct libscols_table *lay_out(const Table *table) {
    g_assert(table->columns > 0);
    struct libscols_table *layout = scols_new_table();
    scols_table_enable_noheadings(layout, true);
    scols_table_enable_noencoding(layout, true);
    scols_table_enable_colors(layout, table->terminal.colour);
    scols_table_set_termforce(layout, SCOLS_TERMFORCE_NEVER);
    scols_table_set_column_separator(layout, "  ");
    for (guint i = 0; i < table->columns; i++) {
        static const int flags[] = {0, SCOLS_FL_RIGHT, SCOLS_FL_WRAP};
        struct libscols_column *column =
            scols_table_new_column(layout, "", 0, flags[table->kinds[i]]);
        if (table->kinds[i] == COLUMN_WRAP)
            scols_column_set_wrapfunc(column, scols_wrapnl_chunksize, scols_wrapnl_nextchunk, NULL);
    }
    struct libscols_line *line = NULL;
    for (guint i = table->has_headings ? 0 : table->columns; i < table->cells->len; i++) {
        if (i % table->columns == 0)
            line = scols_table_new_line(layout, NULL);
        set_cell(table, line, i % table->columns, &g_array_index(table->cells, Cell, i));
    }
    return layout;
}

void table_finish(Table *table, GString *out) {
    narrow(table);
    struct libscols_table *layout = lay_out(table);
    g_autofree char *printed = NULL;
    scols_print_table_to_string(layout, &printed);
    g_auto(GStrv) lines = g_strsplit(printed ? printed : "", "\n", -1);
    for (GStrv line = lines; *line; line++)
        if (*g_strchomp(*line))
            g_string_append_printf(out, "%s\n", *line);
    scols_unref_table(layout);
    FOR_EACH_VALUE (Cell, cell, table->cells)
        g_free(cell->text);
    g_array_unref(table->cells);
    g_free(table);
}
