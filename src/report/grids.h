// A report's tables as plain text, for any format to lay out.
#pragma once

#include "report/analysis.h"

typedef struct {
    const char *title;
    const char *note; // may be NULL
    guint columns;
    guint labels;     // how many columns, from the left, hold words and not numbers
    GPtrArray *cells; // row by row, the headings first
} Grid;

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
