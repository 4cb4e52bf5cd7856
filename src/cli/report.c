// mitibench report
#include "cli/report.h"

#include "base/files.h"
#include "cli/command.h"
#include "cli/console.h"
#include "report/render.h"
#include "result/load.h"

#include <sys/stat.h>

static const Format *choose_format(const char *name, const char *output, GError **error) {
    g_autofree char *lower = g_ascii_strdown(text_or(output, ""), -1);
    g_autoptr(GString) endings = g_string_new("");
    for (const Format *format = formats; format->name; format++) {
        if (name ? text_is(format->name, name)
                 : !output || (format->ending && g_str_has_suffix(lower, format->ending)))
            return format;
        if (format->ending)
            text_append_item(endings, ", ", "%s", format->ending);
    }
    (void)refuse(error, "%s: its ending tells no format. Use one of %s, or add --format.", output,
                 endings->str);
    return NULL;
}

static bool write_report(const Analysis *analysis, const Format *format, const char *output,
                         GError **error) {
    Terminal terminal = output ? (Terminal){.width = 80} : console_terminal();
    g_autoptr(GString) out = g_string_new("");
    if (!format->render(analysis, &terminal, out, error) ||
        !(output ? file_write_output(output, out->str, out->len, error)
                 : console_print(out, error)))
        return false;
    if (!format->holds_warnings)
        console_warn(analysis->warnings);
    return true;
}

bool report_after_run(const Result *result, const char *path, const char *baseline,
                      GError **error) {
    g_autoptr(Analysis) analysis =
        analysis_new(result, &(AnalysisOptions){.baseline = baseline}, error);
    if (!analysis || !write_report(analysis, formats, NULL, error))
        return false;
    console_say("Saved in %s", path);
    return true;
}

static bool is_same_file(const char *path, const char *other) {
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static int run(json_t *options, GError **error) {
    g_auto(GStrv) inputs = json_to_arguments(json_object_get(options, "arguments"));
    g_autofree char *output = json_to_bytes(json_object_get(options, "output"));
    if (output && is_same_file(output, *inputs))
        return refuse(error, "%s: the report would replace its own input. Name another file.",
                      output);
    const Format *format = choose_format(json_text_at(options, "format"), output, error);
    g_autoptr(Result) result = format ? result_load(*inputs, error) : NULL;
    g_autoptr(Analysis) analysis =
        result
            ? analysis_new(result,
                           &(AnalysisOptions){.baseline = json_text_at(options, "baseline")}, error)
            : NULL;
    return !analysis || !write_report(analysis, format, output, error);
}

static const Option options[] = {
    {"output", 'o', OPTION_TEXT, "FILE", "Write the report here", 0, 0},
    {"format", 0, OPTION_CHOICE, "terminal|json|csv", "Otherwise by the ending of -o, or terminal",
     0, 0},
    {"baseline", 0, OPTION_TEXT, "CONFIG", "Give costs against this config", 0, 0},
    HELP_OPTION,
    {0},
};

const Command report_command = {
    .name = "report",
    .summary = "Show a result, or write it in another format",
    .usage = "RESULT [OPTION...]",
    .description =
        "Gives each config's cost against the baseline, with its 95% interval and a verdict.",
    .groups = (const OptionGroup[]){{"Options", options}, {0}},
    .examples = "  mitibench report my.mitibench\n  mitibench report my.mitibench -o samples.csv\n",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run,
};
