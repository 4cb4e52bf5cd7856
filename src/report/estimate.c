#include "report/estimate.h"

#include "report/render.h"

void terminal_append_estimate_details(const EstimateView *view, const Terminal *terminal,
                                      GString *out) {
    FOR_EACH (const Grid, grid, view->grids) {
        terminal_append_grid(grid, terminal, out);
        if (grid->note)
            text_wrap(out, grid->note, 0, terminal->width);
    }
    text_wrap(g_string_append_c(out, '\n'), view->basis, 0, terminal->width);
    g_string_append(out, "It cannot see:\n");
    FOR_EACH (const char, spot, view->cannot_see)
        text_wrap(g_string_append(out, "  - "), spot, 4, terminal->width);
}

void terminal_append_estimates(const GPtrArray *estimates, const Terminal *terminal, GString *out) {
    g_autoptr(GPtrArray) views = estimate_views(estimates);
    FOR_EACH (const EstimateView, view, views) {
        text_wrap(g_string_append(out, out->len > 0 ? "\n" : ""), view->answer, 0, terminal->width);
        FOR_EACH (const char, warning, view->warnings)
            text_wrap(g_string_append(out, "Warning: "), warning, 2, terminal->width);
        terminal_append_estimate_details(view, terminal, out);
    }
}
