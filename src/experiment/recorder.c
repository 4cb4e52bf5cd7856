#include "experiment/recorder.h"

#include "base/codec.h"
#include "result/details.h"
#include "result/slug.h"

#include <math.h>
#include <string.h>

// What the last outcome of a config was filed under. Looking it up afresh for each trial would
// take longer than a short trial does. A recipe's trials are long, and may bring news.
typedef struct {
    Config *config;
    const Workload *workload;
    State *state;
    MachineIdentity *identity;
    bool scored;
    const Run *run;
    const Origin *origin;
    Test *tests[MAX_METRICS];
} Filing;

struct Recorder {
    const Plan *plan;
    const Executor *executor;
    Result *result;
    Ledger *ledger;
    Invocation *invocation;
    GHashTable *filings; // by config
};

static void filing_free(Filing *filing) {
    record_unref(filing->config);
    record_unref(filing->state);
    record_unref(filing->identity);
    g_free(filing);
}

Recorder *recorder_new(const Plan *plan, const Executor *executor, Result *result, Ledger *ledger,
                       Invocation *invocation) {
    Recorder *recorder = g_new(Recorder, 1);
    *recorder = (Recorder){
        plan,   executor,   result,
        ledger, invocation, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)filing_free)};
    return recorder;
}

void recorder_free(Recorder *recorder) {
    g_hash_table_unref(recorder->filings);
    g_free(recorder);
}

// Returns the text that the first trial had, or NULL when this one's is the same. It is kept with
// the progress, so that the check holds across a resume or a reboot.
static const char *earlier_text(TextMap *firsts, const char *id, const char *text) {
    const char *first = map_get(firsts, id);
    if (!first)
        text_map_set(firsts, id, text);
    return first && !text_is(first, text) ? first : NULL;
}

void recorder_check_units(Recorder *recorder, const Workload *workload, Outcome *outcome) {
    for (guint i = 0; outcome->status == STATUS_OK && i < workload->metrics->len; i++) {
        const Metric *metric = workload->metrics->pdata[i];
        const Reading *reading = &outcome->readings[i];
        if (!metric->pattern || workload->built_in)
            continue;
        g_autofree char *id = workload_test_id(workload, metric);
        const char *unit = earlier_text(recorder->invocation->progress->units, id,
                                        text_or(reading->unit.text, text_or(metric->unit, "")));
        const char *context =
            earlier_text(recorder->invocation->progress->contexts, id, reading->context.text);
        if (unit)
            outcome_fail(outcome, STATUS_FAILED,
                         g_strdup_printf("its number is in '%s' and earlier ones were in '%s', "
                                         "which cannot be converted; %smake the program print one "
                                         "unit",
                                         reading->unit.text, unit,
                                         metric->unit ? "" : "name one with --unit, or "));
        else if (context)
            outcome_fail(outcome, STATUS_FAILED,
                         g_strdup_printf("the units near its number are now '%s' and were '%s'. "
                                         "Mark its own unit in the pattern with (?<unit>\\w+), or "
                                         "add (?<unit>) if it has none",
                                         reading->context.text, context));
    }
}

static const Run *find_run(Recorder *recorder, const Config *config, State *state) {
    const Executor *executor = recorder->executor;

    const char *system = recorder->plan->system;
    return result_run(recorder->result, &(Run){
                                            .system = text_or(system, executor->identity->system),
                                            .config = config->name,
                                            .machine = executor->identity->machine,
                                            .method = executor->traits.method,
                                            .emulated = executor->traits.emulated,
                                            .settings = config->settings,
                                            .state = state,
                                            .facts = executor->identity->facts,
                                        });
}

void recorder_introduce(Recorder *recorder, const Config *config, State *state) {
    const Run *run = find_run(recorder, config, state);
    if (recorder->ledger)
        recorder->ledger->run(recorder->ledger, run);
}

static void add_details(Result *result, Series *series, const TextMap *shared,
                        const Reading *reading) {
    g_autoptr(TextMap) details = text_map_new();
    text_map_merge(details, shared, true);
    text_map_put_number(details, "min-result", reading->least);
    text_map_put_number(details, "max-result", reading->most);
    series_add_details(result, series, details);
}

static Filing *find_filing(Recorder *recorder, const Workload *workload, const Config *config,
                           const Outcome *outcome) {
    Filing *filing = g_hash_table_lookup(recorder->filings, config);
    const MachineIdentity *identity = recorder->executor->identity;
    bool scored = outcome->status == STATUS_OK;
    if (filing && filing->workload == workload && filing->state == outcome->state &&
        filing->identity == identity && filing->scored == scored && !workload->recipe)
        return filing;
    filing = g_new(Filing, 1);
    *filing = (Filing){
        .config = record_ref(config),
        .workload = workload,
        .state = record_ref(outcome->state),
        .identity = record_ref(identity),
        .scored = scored,
        .run = find_run(recorder, config, outcome->state),
        .origin = result_origin(
            recorder->result,
            &(Origin){text_or(recorder->invocation->progress->origin, recorder->invocation->id),
                      identity->boot, .state = outcome->state}),
    };
    g_hash_table_insert(recorder->filings, filing->config, filing);
    return filing;
}

// As the Phoronix Test Suite knows a result.
static char *key_of(const Test *test) {
    const char *dot = strrchr(test->profile, '.');
    g_autofree char *parts = g_strdup_printf(
        "%.*s,%s,%s,%s,%s", (int)(dot ? (size_t)(dot - test->profile) : strlen(test->profile)),
        test->profile, text_or(test->arguments, ""), text_or(test->description, ""),
        text_or(test->version, ""), text_or(test->unit, ""));
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, parts, -1);
}

// A profile's test is named as an import is, so that it merges with the suite's own results.
static void describe_as_import(Test *pattern, const Workload *workload, const Metric *metric,
                               const Outcome *outcome) {
    const char *proportion = map_get(outcome->details, "proportion");
    pattern->imported = true;
    pattern->profile = workload->recipe->profile->identifier;
    pattern->description =
        text_or(map_get(outcome->details, "case"), text_or(metric->description, NULL));
    pattern->version = text_or(outcome->version, workload->version);
    pattern->unit = text_or(map_get(outcome->details, "scale"), metric->unit);
    if (proportion)
        pattern->better = better_from_proportion(proportion);
}

static Test *find_test(Recorder *recorder, const Filing *filing, guint index,
                       const Outcome *outcome) {
    const Workload *workload = filing->workload;
    const Metric *metric = workload->metrics->pdata[index];
    const char *printed = filing->scored ? outcome->readings[index].unit.text : NULL;
    Test pattern = {.title = workload->title,
                    .unit = metric->unit ? metric->unit : printed,
                    .arguments = workload->arguments,
                    .better = metric->better,
                    .role = workload->role,
                    .derived = metric->sensor != NULL};
    if (workload_profile(workload) && !pattern.derived)
        describe_as_import(&pattern, workload, metric, outcome);
    g_autofree char *id = pattern.imported ? slug_of_test(pattern.title, pattern.description)
                                           : workload_test_id(workload, metric);
    g_autofree char *parent =
        metric->is_secondary && filing->tests[0] ? key_of(filing->tests[0]) : NULL;
    pattern.id = id;
    pattern.parent = parent;
    const char *version = text_or(outcome->version, workload->version);
    Test *test = result_test(recorder->result, &pattern, filing->run, version);
    Series *series = result_series(recorder->result, test, filing->run, version);
    if (filing->scored && outcome->details)
        add_details(recorder->result, series, outcome->details, &outcome->readings[index]);
    if (recorder->ledger) {
        recorder->ledger->run(recorder->ledger, filing->run);
        recorder->ledger->series(recorder->ledger, test, filing->run);
    }
    return test;
}

void recorder_add(Recorder *recorder, const Workload *workload, const Config *config, int round,
                  const Outcome *outcome) {
    Filing *filing = find_filing(recorder, workload, config, outcome);
    TrialDetail detail = {outcome->usage, outcome->reason, outcome->log};
    for (guint i = 0; i < workload->metrics->len; i++) {
        Trial trial = {filing->scored ? outcome->readings[i].value : NAN, filing->origin, &detail,
                       round, outcome->status};
        // A failure is filed under the first metric and those that every trial gives.
        if (((const Metric *)workload->metrics->pdata[i])->optional &&
            (filing->scored ? isnan(trial.value) : i > 0))
            continue;
        if (!filing->tests[i])
            filing->tests[i] = find_test(recorder, filing, i, outcome);
        result_add_trial(recorder->result, test_series(filing->tests[i], filing->run), &trial);
        if (recorder->ledger)
            recorder->ledger->trial(recorder->ledger, filing->tests[i], filing->run, &trial);
    }
}

bool recorder_commit(Recorder *recorder, GError **error) {
    Ledger *ledger = recorder->ledger;
    // A machine that is being booted with odd parameters may not last another second.
    bool at_once = recorder->executor->traits.reboots_host;
    return !ledger || (ledger_commit(ledger, recorder->invocation, error) &&
                       (!at_once || ledger_sync(ledger, error)));
}
