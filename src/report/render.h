// The report formats.
#pragma once

#include "report/analysis.h"
#include "report/table.h"

typedef bool Renderer(const Analysis *analysis, const Terminal *terminal, GString *out,
                      GError **error);

typedef struct {
    const char *name;
    const char *ending; // of a file in this format; may be NULL
    // Where the report cannot hold its warnings, they go to standard error.
    bool holds_warnings;
    Renderer *render;
} Format;

// Up to one whose name is NULL.
extern const Format formats[];

Renderer render_terminal, render_json, render_csv;
