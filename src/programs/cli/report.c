// mitibench report
#include "analysis/analyse.h"
#include "catalogue/catalogue.h"
#include "programs/cli/command.h"
#include "programs/cli/reporting.h"
#include "workload/workload.h"

typedef enum { MEANS_OVERALL, MEANS_BY_FAMILY, MEANS_BY_SUITE } Means;

typedef struct {
    GStrv inputs;
    char *output, *format;
    bool repeats;
    Means means;
    double fail_over;
    AnalysisOptions analysis;
} ReportOptions;

static const char *const means_names[] = {"", "family", "suite", NULL};
static const char *const sort_names[] = {"", "cost", "title", "unit", "time", NULL};
static const char *const bars_names[] = {"", "result", "name", NULL};

#define OWNER ReportOptions
static const Codec options_codec = CODEC(
    KEYED("arguments", inputs), FIELD(output), FIELD(format), FIELD(repeats),
    FIELD(means, .names = means_names), KEYED("fail-over", fail_over), CHOOSING_FIELDS,
    KEYED("hide-noisy", analysis.hide_noisy), KEYED("hide-incomplete", analysis.hide_incomplete),
    KEYED("sort", analysis.sort, .names = sort_names),
    KEYED("bars", analysis.bars, .names = bars_names), KEYED("normalise", analysis.normalise),
    KEYED("steps", analysis.steps));

static const Format *choose_format(const char *name, const char *output, GError **error) {
    const Format *chosen = output && !name ? format_by_ending(output) : NULL;
    g_autoptr(GString) endings = g_string_new("");
    for (const Format *format = formats; format->name; format++) {
        if (text_is(format->name, text_or(name, output ? NULL : "terminal")))
            chosen = format;
        if (format->ending)
            text_append_item(endings, ", ", "%s", format->ending);
    }
    if (!chosen)
        (void)refuse(error, "%s: its ending tells no format. Use one of %s, or add --format.",
                     output, endings->str);
    else if (chosen->binary && !output && isatty(STDOUT_FILENO))
        (void)refuse(error, "a terminal cannot show %s. Name a file with -o.", chosen->name);
    else
        return chosen;
    return NULL;
}

static Map *describe_suites(GError **error) {
    g_autoptr(Catalogue) catalogue = catalogue_load(NULL, error);
    if (!catalogue)
        return NULL;
    Map *suites = map_owning(g_ptr_array_unref);
    FOR_EACH (const Suite, suite, catalogue->suites) {
        g_autoptr(GPtrArray) workloads = g_ptr_array_new();
        catalogue_select(catalogue, suite->name, workloads, NULL, NULL);
        // The mean over all tests has that name already.
        FOR_EACH (const Workload, workload, text_is(suite->name, "all") ? NULL : workloads)
            map_group(suites, suite->name, g_intern_string(workload->id));
    }
    return suites;
}

static int run(void *given, GError **error) {
    ReportOptions *options = given;
    const char *output = text_is(options->output, "-") ? NULL : options->output;
    const Format *format = report_check_output(output, options->inputs, error)
                               ? choose_format(options->format, output, error)
                               : NULL;
    // A list of all samples must not lose their dates.
    bool keeps_days = format && format->shows_steps && isnan(options->fail_over);
    g_autoptr(Result) result = format ? report_read(options->inputs, options->repeats, keeps_days,
                                                    &options->analysis, error)
                                      : NULL;
    bool by_suite = options->means == MEANS_BY_SUITE;
    g_autoptr(Map) suites = result && by_suite ? describe_suites(error) : NULL;
    if (!result || (by_suite && !suites))
        return EXIT_BAD_INPUT;
    AnalysisOptions *asked = &options->analysis;
    asked->steps |= format->shows_steps;
    asked->group_means = options->means != MEANS_OVERALL;
    asked->suites = suites;
    g_autoptr(Analysis) analysis = analysis_new(result, asked, error);
    if (!analysis || !report_write(analysis, format, output, error))
        return EXIT_BAD_INPUT;
    return !isnan(options->fail_over) && fail_over_trips(analysis, options->fail_over)
               ? EXIT_FELL_SHORT
               : 0;
}

static const Option writing[] = {
    {"output", 'o', OPTION_TEXT, "FILE", "Write the report here; - is standard output", 0, 0},
    {"format", 0, OPTION_CHOICE,
     "terminal|text|markdown|csv|json|html|svg|png|pdf|openbenchmarking",
     "terminal, text, markdown, csv, json, html, svg, png, pdf or openbenchmarking. Otherwise by "
     "the ending of -o",
     0, 0},
    HELP_OPTION,
    {0},
};

static const Option analysing[] = {
    {"hide-noisy", 0, OPTION_FLAG, NULL, "Leave out tests whose samples deviate by over 6%", 0, 0},
    {"hide-incomplete", 0, OPTION_FLAG, NULL, "Leave out tests that a run lacks", 0, 0},
    {"sort", 0, OPTION_CHOICE, "cost|title|unit|time", "Order the tests", 0, 0},
    {"bars", 0, OPTION_CHOICE, "result|name", "Order each test's bars", 0, 0},
    {"normalise", 0, OPTION_FLAG, NULL, "Show values relative to the baseline", 0, 0},
    {"steps", 0, OPTION_FLAG, NULL, "Show each step of 'attribute' as a config", 0, 0},
    {"means", 0, OPTION_CHOICE, "family|suite", "Give means for each of these too", 0, 0},
    {"fail-over", 0, OPTION_PERCENT, "PERCENT",
     "Exit with 1 if a test is slower and its whole interval lies above this, or could not be "
     "measured",
     0, 0},
    {0},
};

const Command report_command = {
    .name = "report",
    .summary = "Show results, or write them in another format",
    .usage = "RESULT... [OPTION...]",
    .description =
        "Gives each config's cost against the baseline, with its 95% interval and a verdict. Reads "
        "mitibench results, the Phoronix Test Suite's composite.xml (alone, in its folder or "
        "zipped), CSV and hyperfine's JSON.",
    .groups = (const OptionGroup[]){{"Output", writing},
                                    {"What to look at", choosing_options},
                                    {"Analysis", analysing},
                                    {0}},
    .examples = "  mitibench report my.mitibench\n"
                "  mitibench report my.mitibench composite.xml -o report.html\n"
                "  mitibench report history.mitibench --by kernel\n"
                "  mitibench report my.mitibench --only redis,nginx --fail-over 5%\n",
    .least_arguments = 1,
    .most_arguments = G_MAXUINT,
    .codec = &options_codec,
    .run = run,
};
