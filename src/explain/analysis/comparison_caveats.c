#include "explain/analysis/comparison_caveats.h"

#include "explain/analysis/shared_caveats.h"
#include "result/details.h"
#include "result/history.h"

static const double control_tolerance = 0.03;

typedef struct {
    Analysis *analysis;
    const Comparison *comparison;
    char *name; // "X against Y"
    Map *shared;
} Subject;

// A comparison's tests, sorted by what there is to say about them.
typedef struct {
    GPtrArray *left_out, *partial, *other_version, *other_inputs, *few_rounds, *few_boots,
        *moved_controls;
    guint compared;
} Findings;

static bool inputs_differ(const Series *left, const Series *right) {
    if (!left->details || !right->details)
        return false;
    g_autoptr(TextMap) first = series_details(left);
    g_autoptr(TextMap) second = series_details(right);
    return !text_is(map_get(first, "inputs"), map_get(second, "inputs")) ||
           !text_is(map_get(first, "file-system"), map_get(second, "file-system"));
}

static void sort_test(const Subject *subject, guint position, Findings *findings) {
    const Comparison *comparison = subject->comparison;
    const Test *test = subject->analysis->tests->pdata[position];
    const Cost *cost = &comparison->costs[position];
    char *id = (char *)test->id;
    if (cost->verdict == VERDICT_NONE) {
        if (counts_overall(test) &&
            (test_series(test, comparison->run) || test_series(test, comparison->baseline)))
            g_ptr_array_add(findings->left_out, id);
        return;
    }
    findings->compared++;
    if (cost->partial)
        g_ptr_array_add(findings->partial, id);
    if (test_series(test, comparison->run)->version !=
        test_series(test, comparison->baseline)->version)
        g_ptr_array_add(findings->other_version, id);
    if (inputs_differ(test_series(test, comparison->run), test_series(test, comparison->baseline)))
        g_ptr_array_add(findings->other_inputs, id);
    // The answer of an observed cost says how many more repeats it needs.
    if (cost->verdict != VERDICT_UNREPLICATED && cost->units < ROUNDS_FOR_VERDICTS &&
        cost->repeats <= BY_BOOTS)
        g_ptr_array_add(cost->repeats == BY_BOOTS ? findings->few_boots : findings->few_rounds, id);
    if (test->role == ROLE_CONTROL &&
        (cost->estimate.low > control_tolerance || cost->estimate.high < -control_tolerance))
        g_ptr_array_add(findings->moved_controls, id);
}

// The gate sees for itself which tests lack rounds or values, and must be told the rest.
static void warn_of_subject(const Subject *subject, const char *code, const char *text) {
    shared_caveats_add(subject->shared, ABOUT_FIGURES, code, subject->name, text);
    if (doubt_weight(code, false) != DOUBTS_BOTH)
        return;
    g_autofree char *whole = g_strdup_printf("%s: %s", subject->name, text);
    doubts_add_between(subject->analysis->doubts, subject->comparison->run,
                       subject->comparison->baseline, code, whole);
}

static void warn_of(const Subject *subject, const char *code, GPtrArray *ids, const char *before,
                    const char *after) {
    g_autofree char *names = text_name_some(ids, NAMES_SHOWN);
    g_autofree char *text = g_strdup_printf("%s %s%s", before, names, after);
    if (ids->len > 0)
        warn_of_subject(subject, code, text);
    g_ptr_array_unref(ids);
}

static bool facts_differ(const Comparison *comparison, FactSection section, const char *key) {
    const char *left = map_get(facts_section(comparison->run->facts, section), key);
    const char *right = map_get(facts_section(comparison->baseline->facts, section), key);
    return left && right && !text_is(left, right);
}

static void check_states(const Subject *subject) {
    const Comparison *comparison = subject->comparison;
    const Run *run = comparison->run;
    const Run *baseline = comparison->baseline;
    bool known = run->state && baseline->state;
    if (known && state_same(run->state, baseline->state))
        warn_of_subject(subject, "same-state",
                        "both ran in the same state, so any difference between them is not a "
                        "mitigation's cost.");

    g_autoptr(Texts) differences = known ? state_differences(run->state, baseline->state) : NULL;
    GPtrArray *others = g_ptr_array_new();
    bool imported = !run->method;
    Context own = run_context(run);
    Context theirs = run_context(baseline);
    // Configs that name their kernels have asked for that difference.
    if (text_is(run->settings->kernel, baseline->settings->kernel) &&
        (texts_have(differences, "kernel") || texts_have(differences, "kernel_build") ||
         (imported && contexts_differ_in(own.kernel, theirs.kernel))))
        g_ptr_array_add(others, "the kernel");
    if (texts_have(differences, "microcode") ||
        (imported && contexts_differ_in(own.microcode, theirs.microcode)))
        g_ptr_array_add(others, "the microcode");
    if (texts_have(differences, "guest mechanisms") || texts_have(differences, "guest kernel"))
        g_ptr_array_add(others, "what their guests pay for");
    if (texts_have(differences, "threads") && !texts_have(differences, "smt"))
        g_ptr_array_add(others, "the number of CPUs");
    if (texts_have(differences, "clocksource") && run_state(run)->clocksource &&
        run_state(baseline)->clocksource)
        g_ptr_array_add(others, "the clock source");
    if (facts_differ(comparison, FACTS_DETAILS, "cpu-scaling-governor"))
        g_ptr_array_add(others, "the frequency governor");
    static const struct {
        FactSection section;
        const char *key, *words;
    } components[] = {{FACTS_HARDWARE, "Processor", "the processor's clock or threads"},
                      {FACTS_HARDWARE, "Motherboard", "the motherboard"},
                      {FACTS_HARDWARE, "Memory", "the memory"},
                      {FACTS_DETAILS, "host-name", "the host's name"},
                      {FACTS_SOFTWARE, "OS", "the operating system"},
                      {FACTS_SOFTWARE, "Compiler", "the compiler"},
                      {FACTS_SOFTWARE, "File-System", "the file system"}};
    for (size_t i = 0; imported && i < G_N_ELEMENTS(components); i++)
        if (facts_differ(comparison, components[i].section, components[i].key))
            g_ptr_array_add(others, (char *)components[i].words);
    warn_of(subject, "confounded", others, "the two also differ in",
            ", and the cost includes that.");
}

void caveats_of_comparison(Analysis *analysis, const Comparison *comparison, Map *shared) {
    g_autofree char *run = analysis_run_name(analysis, comparison->run);
    g_autofree char *name = g_strdup_printf("%s against %s", run, comparison->baseline->config);
    Subject subject = {analysis, comparison, name, shared};
    Findings findings = {g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
                         g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(), 0};
    for (guint i = 0; i < analysis->tests->len; i++)
        sort_test(&subject, i, &findings);
    if (findings.compared > 0)
        check_states(&subject);
    else
        g_ptr_array_set_size(findings.left_out, 0);
    warn_of(&subject, "left-out", findings.left_out, "the overall cost leaves out",
            ", for want of a value on both sides, or of a direction that is better.");
    warn_of(&subject, "left-out", findings.partial, "the cost of",
            " uses only the rounds that held both, so it is not the ratio of the means over all "
            "samples.");
    warn_of(&subject, "confounded", findings.other_version, "the two ran different versions of",
            ", and the cost includes that.");
    warn_of(&subject, "confounded", findings.other_inputs,
            "the two had different inputs or file systems for", ", and the cost includes that.");
    warn_of(&subject, "confounded", findings.moved_controls, "no mitigation should slow",
            ", yet it moved. Something else differs, such as clock speed.");
    warn_of(&subject, "few-rounds", findings.few_rounds, "fewer than 5 rounds stand behind",
            comparison->run->method ? ", too few to trust a verdict. Raise --rounds or --budget."
                                    : ", too few to trust a verdict. Measure more rounds.");
    warn_of(&subject, "few-rounds", findings.few_boots, "fewer than 5 boots a side stand behind",
            ", too few to trust a verdict. Boot each side more often; more trials in one boot do "
            "not help.");
}

void caveats_of_observed(Analysis *analysis, const ObservedCost *observed, Map *shared) {
    const Comparison *comparison = observed->comparison;
    g_autofree char *run = analysis_run_name(analysis, comparison->run);
    g_autofree char *name = g_strdup_printf("%s against %s", run, comparison->baseline->config);
    Subject subject = {analysis, comparison, name, shared};
    if (observed->found.is_in_turns)
        warn_of_subject(&subject, "confounded",
                        "one was watched after the other, with no unchanged host at like load "
                        "beside them, so the cost includes any change in the traffic. Watch "
                        "unchanged hosts too, or switch back and watch again.");
    // A balancer that favours fast hosts would leave only those that are as fast as the canaries.
    if (observed->found.design == DESIGN_HOSTS && observed->found.unmatched > 0)
        warn_of_subject(
            &subject, "confounded",
            "some hosts were left out, since their loads had no match on the other side. "
            "Those that are left may be faster or slower ones. Watch for longer, or before the "
            "change too.");
}

// What differs between the two contexts besides the one part that the change is put down to.
void caveats_of_change(Analysis *analysis, const Change *change, Map *shared) {
    const Run *from = change->from->run;
    const Run *to = change->to->run;
    g_autofree char *name = g_strdup_printf("%s from %s to %s", to->asked_config,
                                            trend_point(analysis, from), trend_point(analysis, to));
    Subject subject = {analysis, change->change, name, shared};
    GPtrArray *versions = g_ptr_array_new();
    for (guint i = 0; i < analysis->tests->len; i++) {
        const Test *test = analysis->tests->pdata[i];
        if (change->change->costs[i].verdict != VERDICT_NONE &&
            test_series(test, from)->version != test_series(test, to)->version)
            g_ptr_array_add(versions, (char *)test->id);
    }
    warn_of(&subject, "confounded", versions, "the two ran different versions of",
            ", and the change includes that.");
    GPtrArray *others = g_ptr_array_new();
    if (from->system == to->system) {
        if (contexts_differ_in(run_context(from).kernel, run_context(to).kernel) &&
            contexts_differ_in(run_context(from).microcode, run_context(to).microcode))
            g_ptr_array_add(others, "both the kernel and the microcode");
        if (run_state(from)->threads != run_state(to)->threads)
            g_ptr_array_add(others, "the number of CPUs");
    }
    warn_of(&subject, "confounded", others, "the two differ in", ", and the change includes that.");
}
