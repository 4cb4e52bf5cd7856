#include "programs/cli/reporting.h"

#include "analysis/analyse.h"
#include "programs/cli/console.h"

bool report_write(const Analysis *analysis, const Format *format, const char *output,
                  GError **error) {
    Terminal terminal = output ? (Terminal){.width = 80} : console_terminal();
    g_autoptr(GString) out = g_string_new("");
    if (!format->render(analysis, &terminal, out, error) ||
        !(output ? file_write_output(output, out->str, out->len, error)
                 : console_print(out, error)))
        return false;
    if (format->samples_only && analysis->estimates->len > 0)
        console_say("The estimates were left out, since this format would show them as "
                    "measurements. JSON holds them.");
    if (!format->holds_warnings)
        console_warn(analysis->warnings);
    return true;
}

static bool may_replace_page(const char *path) {
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return false;
    char opening[sizeof PAGE_OPENING];
    file_read_opening(path, opening, sizeof opening);
    return !g_file_test(path, G_FILE_TEST_EXISTS) || text_is(opening, PAGE_OPENING);
}

static char *name_beside(const char *path, const char *ending) {
    size_t own = g_str_has_suffix(path, ".mitibench") ? strlen(".mitibench") : 0;
    return g_strdup_printf("%.*s%s", (int)(strlen(path) - own), path, ending);
}

// The report that the latest run's -o asked for by its ending.
static bool write_export(const Result *result, const char *path, GError **error) {
    const GPtrArray *all = result->invocations;
    const char *ending =
        all->len > 0 ? ((Invocation *)all->pdata[all->len - 1])->options->export_ending : NULL;
    const Format *format = ending && !strchr(ending, '/') ? format_by_ending(ending) : NULL;
    if (!format)
        return true;
    g_autofree char *output = name_beside(path, ending);
    g_autoptr(Analysis) analysis =
        analysis_new(result, &(AnalysisOptions){.steps = format->shows_steps}, error);
    if (!analysis || !report_write(analysis, format, output, error))
        return false;
    console_say("The report is %s", output);
    return true;
}

// The result is safe by now, so a page that cannot be written fails nothing.
void report_page_beside(const char *path, const char *ending, const GString *text) {
    g_autofree char *page = name_beside(path, ending);
    g_autoptr(GError) cause = NULL;
    if (!may_replace_page(page))
        console_say("%s is not a page of mitibench's, so it was left as it is. For the page, use "
                    "'mitibench %s' with -o.",
                    page, text_is(ending, ".html") ? "report" : "advise");
    else if (file_write_output(page, text->str, text->len, &cause))
        console_say("The page is %s", page);
    else
        console_say("%s", cause->message);
}

static void say_saved(const Analysis *analysis, const char *path) {
    console_say("Saved in %s", path);
    g_autoptr(GString) page = g_string_new("");
    render_html(analysis, NULL, page, NULL);
    report_page_beside(path, ".html", page);
}

bool report_saved(const Result *result, const char *path, GError **error) {
    g_autoptr(Analysis) analysis = analysis_new(result, &(AnalysisOptions){0}, error);
    if (analysis)
        say_saved(analysis, path);
    return analysis != NULL;
}

bool report_after_run(const Result *result, const char *path, GError **error) {
    // A run prints its own estimates before it measures.
    static const Format measurements = {.name = "terminal", .render = render_measurements};
    g_autoptr(Analysis) analysis = analysis_new(result, &(AnalysisOptions){0}, error);
    if (!analysis || !report_write(analysis, &measurements, NULL, error))
        return false;
    say_saved(analysis, path);
    return write_export(result, path, error);
}
