// SVG is written here. PNG and PDF are left to the painter, which alone loads cairo and pango.
#include "base/codec.h"
#include "base/scratch.h"
#include "report/labels.h"
#include "report/picture/layout.h"
#include "report/render.h"

// cairo's images end at 32,767 pixels, and a PNG has two to the unit.
enum { PNG_HEIGHT = 16000, SVG_HEIGHT = 1000000, A4_HEIGHT = 1414 };

static void append_shape(GString *out, const DrawnShape *shape) {
    g_string_append_printf(out, "<%s x=\"%.1f\" y=\"%.1f\" fill=\"#%06x\"",
                           shape->text ? "text" : "rect", shape->x, shape->y,
                           (unsigned)shape->colour);
    if (!shape->text) {
        g_string_append_printf(out, " width=\"%.1f\" height=\"%.1f\"/>\n", shape->width,
                               shape->height);
        return;
    }
    g_string_append_printf(out, " font-size=\"%g\"%s%s>", shape->size,
                           shape->bold ? " font-weight=\"bold\"" : "",
                           shape->right ? " text-anchor=\"end\"" : "");
    append_markup_text(out, shape->text);
    g_string_append(out, "</text>\n");
}

bool render_svg(const Analysis *analysis, const Terminal *terminal, GString *out, GError **error) {
    (void)terminal, (void)error;
    g_autoptr(Drawing) drawing = layout_report(analysis, SVG_HEIGHT, true);
    const DrawnPage *page = drawing->pages->pdata[0];
    int height = (int)page->height;
    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                           "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\">\n<title>",
                           PICTURE_WIDTH, height, PICTURE_WIDTH, height);
    append_markup_text(out, analysis->title);
    g_string_append(out, "</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    FOR_EACH (const DrawnShape, shape, page->shapes)
        append_shape(out, shape);
    g_string_append(out, "</svg>\n");
    return true;
}

static bool paint(const char *format, Drawing *drawing, GString *out, GError **error) {
    g_autofree char *text = codec_to_text(&drawing_codec, drawing);
    record_unref(drawing);
    g_autoptr(Scratch) folder = scratch_new(error);
    if (!folder)
        return false;
    g_autofree char *from = g_build_filename(folder, "drawing.json", NULL);
    g_autofree char *to = g_build_filename(folder, "picture", NULL);
    g_autofree char *painter = path_of_optional_helper("mitibench-painter", "a PNG or PDF", error);
    if (!painter)
        return fail_within(error, "write SVG or HTML instead: ");
    g_autofree char *picture = NULL;
    gsize size = 0;
    if (!g_file_set_contents_full(from, text, -1, 0, 0600, NULL))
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
