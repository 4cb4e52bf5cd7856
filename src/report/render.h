// The report formats.
#pragma once

#include "report/grids.h"
#include "report/table.h"

typedef bool Renderer(const Analysis *analysis, const Terminal *terminal, GString *out,
                      GError **error);

typedef struct {
    const char *name;
    const char *ending; // of a file in this format; may be NULL
    // Where the report cannot hold its warnings, they go to standard error.
    bool holds_warnings;
    bool binary;
    bool samples_only; // it has no place for estimates
    bool shows_steps;  // it holds every sample, those of `attribute` too
    Renderer *render;
} Format;

// Up to one whose name is NULL.
extern const Format formats[];
// NULL when the ending tells none.
const Format *format_by_ending(const char *path);

Renderer render_terminal, render_text, render_markdown, render_csv, render_json, render_html,
    render_svg, render_png, render_pdf, render_openbenchmarking;

// The terminal's report without the estimates.
Renderer render_measurements;

void terminal_append_grid(const Grid *grid, const Terminal *terminal, GString *out);
// The part of the terminal's report that the plain text shares.
void terminal_append_shares(const Analysis *analysis, const Terminal *terminal, GString *out);

// How every page of ours starts, which tells it from a file that must not be replaced.
#define PAGE_OPENING                                                                               \
    "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n<meta name=generator "                 \
    "content=mitibench>\n"
