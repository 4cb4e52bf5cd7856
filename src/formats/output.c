#include "formats/output.h"

const Format formats[] = {
    {.name = "terminal", .render = render_terminal},
    {"text", ".txt", .holds_warnings = true, .render = render_text},
    {"markdown", ".md", .holds_warnings = true, .render = render_markdown},
    {"csv", ".csv", .samples_only = true, .shows_steps = true, .render = render_csv},
    {"json", ".json", .holds_warnings = true, .render = render_json},
    {"html", ".html", .holds_warnings = true, .render = render_html},
    {"svg", ".svg", .holds_warnings = true, .render = render_svg},
    {"png", ".png", .holds_warnings = true, .binary = true, .render = render_png},
    {"pdf", ".pdf", .holds_warnings = true, .binary = true, .render = render_pdf},
    {"openbenchmarking", ".xml", .samples_only = true, .render = render_openbenchmarking},
    {0},
};

const Format *format_by_ending(const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (const Format *format = formats; format->name; format++)
        if (format->ending && g_str_has_suffix(lower, format->ending))
            return format;
    return NULL;
}
