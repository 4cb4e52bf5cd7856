// SVG is written here. PNG and PDF are left to the painter, which alone loads cairo and pango.
#include "base/files.h"
#include "base/process.h"
#include "base/scratch.h"
#include "report/labels.h"
#include "report/picture/layout.h"
#include "report/render.h"

// cairo's images end at 32,767 pixels, and a PNG has two to the unit.
enum { PNG_HEIGHT = 16000, SVG_HEIGHT = 1000000, A4_HEIGHT = 1414 };

static void append_shape(GString *out, const json_t *shape) {
    const char *text = json_text_at(shape, "text");
    g_string_append_printf(out, "<%s x=\"%.1f\" y=\"%.1f\" fill=\"#%06x\"", text ? "text" : "rect",
                           json_number_at(shape, "x"), json_number_at(shape, "y"),
                           (unsigned)json_integer_at(shape, "colour"));
    if (!text) {
        g_string_append_printf(out, " width=\"%.1f\" height=\"%.1f\"/>\n",
                               json_number_at(shape, "width"), json_number_at(shape, "height"));
        return;
    }
    g_string_append_printf(out, " font-size=\"%g\"%s%s>", json_number_at(shape, "size"),
                           json_flag_at(shape, "bold") ? " font-weight=\"bold\"" : "",
                           json_flag_at(shape, "right") ? " text-anchor=\"end\"" : "");
    append_markup_text(out, text);
    g_string_append(out, "</text>\n");
}

bool render_svg(const Analysis *analysis, const Terminal *terminal, GString *out, GError **error) {
    (void)terminal, (void)error;
    g_autoptr(json_t) pages = layout_report(analysis, SVG_HEIGHT, true);
    const json_t *page = json_array_get(pages, 0);
    const json_t *shapes = json_object_get(page, "shapes");
    int height = (int)json_number_at(page, "height");
    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                           "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\">\n<title>",
                           PICTURE_WIDTH, height, PICTURE_WIDTH, height);
    append_markup_text(out, analysis->title);
    g_string_append(out, "</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    for (size_t i = 0; i < json_array_size(shapes); i++)
        append_shape(out, json_array_get(shapes, i));
    g_string_append(out, "</svg>\n");
    return true;
}

static bool paint(const char *format, json_t *pages, GString *out, GError **error) {
    g_autoptr(json_t) drawing = json_pack("{si so}", "width", PICTURE_WIDTH, "pages", pages);
    g_autoptr(Scratch) folder = scratch_new(error);
    if (!folder)
        return false;
    g_autofree char *from = g_build_filename(folder, "drawing.json", NULL);
    g_autofree char *to = g_build_filename(folder, "picture", NULL);
    g_autofree char *painter = path_of_helper("mitibench-painter");
    g_autofree char *picture = NULL;
    gsize size = 0;
    if (json_dump_file(drawing, from, JSON_COMPACT | JSON_REAL_PRECISION(7)) != 0)
        return fail(error, "%s: cannot write it. Make room there, or set TMPDIR.", from);
    if (!program_run(ARGUMENTS(painter, format, from, to), NULL, error) ||
        !g_file_get_contents(to, &picture, &size, error))
        return false;
    g_string_append_len(out, picture, (gssize)size);
    return true;
}

bool render_png(const Analysis *analysis, const Terminal *terminal, GString *out, GError **error) {
    (void)terminal;
    return paint("png", layout_report(analysis, PNG_HEIGHT, true), out, error);
}

bool render_pdf(const Analysis *analysis, const Terminal *terminal, GString *out, GError **error) {
    (void)terminal;
    return paint("pdf", layout_report(analysis, A4_HEIGHT, false), out, error);
}
