// A report's tables as plain text, for any format to lay out.
#pragma once

#include "analysis/analysis.h"

typedef struct {
    const char *title;
    const char *note; // may be NULL
    guint columns;
    guint labels;     // how many columns, from the left, hold words and not numbers
    GPtrArray *cells; // row by row, the headings first
} Grid;

// `headings` are parted by '|'.
Grid *grid_new(const char *title, const char *note, guint labels, const char *headings);
void grid_put(Grid *grid, const char *text);
// A text for each column. Any may be NULL.
void grid_add_row(Grid *grid, const char *const *cells);
// Adds it to the list, or frees it if it has only headings.
void grids_keep(GPtrArray *grids, Grid *grid);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

static inline guint grid_rows(const Grid *grid) {
    g_assert(grid->columns > 0);
    return grid->cells->len / grid->columns;
}

static inline const char *grid_cell(const Grid *grid, guint row, guint column) {
    return grid->cells->pdata[row * grid->columns + column];
}

// Whether the runs' cells in that row are not all alike.
bool grid_row_differs(const Grid *grid, guint row);

// The state, the systems and their details, with a column per run. Empty ones are left out.
GPtrArray *grids_of_runs(const Analysis *analysis);
// Means, wins and losses, and the comparison across systems. Empty ones are left out.
GPtrArray *grids_of_summaries(const Analysis *analysis, bool by_group);
