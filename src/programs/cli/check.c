// mitibench check
#include "analysis/analyse.h"
#include "analysis/trends.h"
#include "base/codec.h"
#include "formats/input.h"
#include "formats/junit.h"
#include "programs/cli/command.h"
#include "programs/cli/console.h"
#include "programs/cli/reporting.h"
#include "report/gate_view.h"
#include "result/history.h"

typedef struct {
    GStrv inputs;
    double limit;
    GateKind kind;
    char *pair, *junit;
    bool bisect, json, repeats;
    AnalysisOptions analysis;
} CheckOptions;

#define OWNER CheckOptions
static const Codec options_codec = CODEC(
    KEYED("arguments", inputs), KEYED("max", limit), KEYED("gate", kind, .names = gate_kind_names),
    FIELD(pair), FIELD(junit), FIELD(bisect), FIELD(json), FIELD(repeats), CHOOSING_FIELDS);

static bool has_config(const Result *result, const char *name) {
    FOR_EACH (const Run, run, result->runs)
        if (text_is(run->config, name))
            return true;
    return false;
}

static bool refuse_pair(const Result *result, AnalysisOptions options, const char *pair,
                        GError **error) {
    options.pair = NULL;
    g_autoptr(Analysis) analysis = analysis_new(result, &options, NULL);
    g_autoptr(Texts) names = texts_new();
    FOR_EACH (const ComparedContext, context, analysis->contexts)
        if (context->label)
            texts_add_once(names, context->label);
    FOR_EACH (const Run, run, analysis->result->runs)
        texts_add_once(names, run->config);
    g_autofree char *some = text_name_some(names, 12);
    return refuse(error, "--pair %s names neither two kernels nor two configs. The result has %s.",
                  pair, text_or(some, "none"));
}

static Gate *judge(CheckOptions *options, const Result *result, Warnings *warnings,
                   GError **error) {
    g_auto(GStrv) pair = text_items(options->pair);
    if (options->pair && (g_strv_length(pair) != 2 || text_is(pair[0], pair[1])))
        return refuse_null(error,
                           "--pair takes two names with a comma between them, the earlier first.");
    bool is_of_configs =
        options->pair && has_config(result, pair[0]) && has_config(result, pair[1]);
    g_autoptr(Texts) contexts = is_of_configs ? NULL : texts_from_strv(pair);
    if (list_size(contexts) > 0 && options->kind == GATE_ON_COST)
        return refuse_null(error, "with --gate cost, --pair takes two configs.");
    AnalysisOptions asked = options->analysis;
    asked.baseline = is_of_configs ? pair[0] : asked.baseline;
    asked.pair = contexts;
    g_autoptr(Analysis) analysis = analysis_new(result, &asked, error);
    if (!analysis || (list_size(contexts) > 0 && !trends_have_steps(analysis) &&
                      !refuse_pair(result, asked, options->pair, error)))
        return NULL;
    warn_all(warnings, analysis->warnings);
    return gate_judge(analysis, options->kind, options->limit, is_of_configs ? pair[1] : NULL);
}

static bool print(const CheckOptions *options, const Gate *gate, GError **error) {
    g_autoptr(GString) text = g_string_new("");
    junit_append(gate, text);
    if (options->junit && !file_write_output(options->junit, text->str, text->len, error))
        return false;
    g_autoptr(json_t) document = codec_encode(&gate_codec, gate);
    gate_append_text(gate, console_terminal().width, g_string_truncate(text, 0));
    return options->json ? console_print_json(document, error) : console_print(text, error);
}

static bool check_options(const CheckOptions *options, GError **error) {
    return !isnan(options->limit) ? report_check_output(options->junit, options->inputs, error)
                                  : refuse(error, "check needs a limit, such as --max 5%%.");
}

// Samples of other commits would be judged along with this one's.
static bool check_is_of_one_commit(const Result *result, GError **error) {
    g_autoptr(Texts) runs = texts_new();
    FOR_EACH (const Invocation, invocation, result->invocations)
        texts_add_once(runs, text_or(invocation->options->fleet, invocation->id));
    return runs->len <= 1 ||
           refuse(error,
                  "the result holds %u runs, which may be of other commits. With --bisect, "
                  "remove it before each run.",
                  runs->len);
}

static int check(CheckOptions *options, GError **error) {
    if (!check_options(options, error))
        return EXIT_STOP_BISECTING;
    g_autoptr(Result) result =
        report_read(options->inputs, options->repeats, true, &options->analysis, error);
    // A commit that does not build leaves no result.
    if (!result)
        return EXIT_SKIP_COMMIT;
    history_keep_newest(result);
    g_autoptr(Warnings) warnings = records_new();
    g_autoptr(Gate) gate = !options->bisect || check_is_of_one_commit(result, error)
                               ? judge(options, result, warnings, error)
                               : NULL;
    if (!gate || !print(options, gate, error))
        return EXIT_STOP_BISECTING;
    console_warn(warnings);
    if (!options->json)
        report_say_next("For every figure", options->inputs,
                        ARGUMENTS(options->repeats ? "--repeats" : NULL));
    if (gate->answer == GATE_UNDECIDED)
        return options->bisect ? EXIT_SKIP_COMMIT : EXIT_UNDECIDED;
    return gate->answer == GATE_FAIL;
}

// Only a fail may end with 1.
static int run(void *given, GError **error) {
    (void)error;
    CheckOptions *options = given;
    g_autoptr(GError) cause = NULL;
    int status = check(options, &cause);
    if (cause)
        console_say("mitibench: %s", cause->message);
    return cause && !options->bisect ? EXIT_BAD_INPUT : status;
}

static const Option gating[] = {
    {"max", 0, OPTION_PERCENT, "PERCENT", "The limit, such as 5%", 0, 0},
    {"gate", 0, OPTION_CHOICE, "cost|change|counts",
     "What to judge: each cost, its change between kernels, or the change of exact counts (the "
     "last "
     "of these that the result has)",
     0, 0},
    {"pair", 0, OPTION_TEXT, "A,B",
     "Judge only the change from kernel A to B, or the cost of config B against A", 0, 0},
    {"junit", 0, OPTION_TEXT, "FILE", "Also write each test's answer as JUnit XML", 0, 0},
    {"bisect", 0, OPTION_FLAG, NULL, "For 'git bisect run': exit with 125 if it is undecided", 0,
     0},
    JSON_OPTION,
    HELP_OPTION,
    {0},
};

const Command check_command = {
    .name = "check",
    .summary = "Pass or fail a result against a limit, for CI",
    .usage = "RESULT... --max PERCENT [OPTION...]",
    .description =
        "Exits with 0 if every interval is wholly under the limit, and with 1 if one is wholly "
        "over. "
        "Otherwise it is undecided: it says what would settle that, and exits with 3. What was not "
        "measured never passes.",
    .groups =
        (const OptionGroup[]){{"The gate", gating}, {"What to look at", choosing_options}, {0}},
    .examples = "  mitibench check my.mitibench --max 5%\n"
                "  mitibench check sweep.mitibench --max 2% --pair 6.1,6.12 --junit gate.xml\n",
    .least_arguments = 1,
    .most_arguments = G_MAXUINT,
    .codec = &options_codec,
    .run = run,
};
