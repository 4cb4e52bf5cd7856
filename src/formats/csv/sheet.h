// A CSV file as spreadsheets save it: any usual separator, and the header anywhere near the top.
#pragma once

#include "base/base.h"

typedef struct {
    const char *const *names; // the columns wanted, up to a NULL
    guint required;           // how many of the first of them must be there
    // Of the first column. It is checked while reading, before the rows fill the memory.
    guint most_different;
} SheetLayout;

typedef struct {
    char separator;
    guint width;      // the number of wanted columns
    GPtrArray *cells; // row by row, in the layout's order; NULL where empty
    GArray *lines;    // of each row, as ints
    GStringChunk *texts;
} Sheet;

// Empty rows and repeats of the header are left out.
Sheet *sheet_read(const char *path, GBytes *contents, const SheetLayout *layout, GError **error);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

static inline const char *const *sheet_row(const Sheet *sheet, guint row) {
    return (const char *const *)sheet->cells->pdata + (size_t)row * sheet->width;
}
