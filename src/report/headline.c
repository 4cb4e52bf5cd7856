#include "report/headline.h"

#include "machine/host_difference.h"
#include "report/labels.h"
#include "result/test_names.h"
#include "switch/config.h"

static char *name_tests(const GPtrArray *tests) {
    bool by_family = tests->len > 3;
    g_autoptr(Texts) names = texts_new();
    g_autoptr(Map) seen = map_new(NULL);
    FOR_EACH (const Test, test, tests) {

        g_autofree char *name = by_family ? test_family(test) : test_name(test);
        if (map_add_to_count(seen, name, 1) == 1)
            texts_add(names, name);
    }
    g_autofree char *some = text_name_some(names, 4);
    return by_family ? g_strdup_printf("%u tests of %s", tests->len, some) : g_steal_pointer(&some);
}

static void add_missing(GPtrArray *phrases, const char *verb, const State *state,
                        const State *other) {
    g_autoptr(Texts) extra = state_extra_mechanisms(state, other);
    g_autofree char *names = texts_join(extra, ", ");
    if (*names)
        g_ptr_array_add(phrases, g_strdup_printf("%s %s", verb, names));
}

static char *what_was_switched(const Comparison *comparison) {
    const State *state = comparison->run->state;
    const State *base = comparison->baseline->state;
    if (!state || !base)
        return g_strdup("what was in force was not recorded");
    g_autoptr(GPtrArray) phrases = list_owning(g_free);
    add_missing(phrases, "adds", state, base);
    add_missing(phrases, "drops", base, state);
    bool mechanisms_differ = phrases->len > 0;
    bool files_differ = !text_map_equal(state->vulnerabilities, base->vulnerabilities);
    if (files_differ && !mechanisms_differ)
        g_ptr_array_add(phrases, g_strdup("changes the kernel's vulnerability files"));

    if (state->smt != base->smt)
        texts_add(phrases, "switches SMT");
    if (!text_is(state->kernel, base->kernel))
        texts_add(phrases, "changes the kernel");
    if (!text_is(state->build, base->build))
        texts_add(phrases, "changes how the workload's own code is built");
    if (!text_is(state->prefs, base->prefs))
        texts_add(phrases, "changes Firefox's preferences");
    if (!text_map_equal(state->env, base->env))
        texts_add(phrases, "changes the environment");
    if (phrases->len == 0 && !comparison->run->method)
        return g_strdup(
            "the recorded state is the same, so the kernel's mitigations were not varied");
    g_autofree char *all = text_name_some(phrases, phrases->len);
    return g_strdup_printf(
        "it %s%s", text_or(all, "switches nothing"),
        mechanisms_differ || files_differ ? "" : ", and the kernel's mitigations were not varied");
}

static void append_cost(GString *sentence, const Cost *cost, const char *baseline,
                        const char *tests) {
    Label signed_cost = percent_label(cost->estimate.cost);
    if (cost->verdict == VERDICT_NEGLIGIBLE)
        g_string_append_printf(sentence, " is within 1%% of %s (%s, ", baseline, signed_cost.text);
    else if (cost->verdict == VERDICT_INCONCLUSIVE)
        g_string_append_printf(sentence, " cannot be told from %s (%s, ", baseline,
                               signed_cost.text);
    else
        g_string_append_printf(sentence, " %s %s %s time than %s (",
                               cost->verdict == VERDICT_UNREPLICATED ? "took" : "takes",
                               signed_cost.text + 1, cost->estimate.cost < 0 ? "less" : "more",
                               baseline);
    if (cost->verdict == VERDICT_UNREPLICATED)
        g_string_append_printf(sentence, "unreplicated: one boot or block of trials a side) on %s",
                               tests);
    else
        g_string_append_printf(sentence, "95%% interval %s) on %s", interval_label(cost).text,
                               tests);
}

// Why a run has no value at all; NULL when it has one.
static char *why_unmeasured(const Analysis *analysis, const Run *run) {
    const Score *last = NULL;
    FOR_EACH (const Test, test, analysis->tests) {
        const Score *score = analysis_score(analysis, test, run);
        if (score->status == STATUS_OK)
            return NULL;
        if (score->failure && (!last || score->failures > 0))
            last = score;
    }
    if (!last)
        return g_strdup_printf("%s has no samples", run->config);
    return g_strdup_printf(last->failures > 0 ? "every trial of %s failed, the last because %s"
                                              : "%s was skipped because %s",
                           run->config,
                           text_or(last->failure->reason, "of something that was not recorded"));
}

// Why a comparison has no cost, as a clause.
static char *headline_obstacle(const Analysis *analysis, const Comparison *comparison) {
    char *cause = why_unmeasured(analysis, comparison->run);
    cause = cause ? cause : why_unmeasured(analysis, comparison->baseline);
    if (cause)
        return cause;
    const Test *only[2] = {0};
    FOR_EACH (const Test, test, analysis->tests) {
        bool has[] = {analysis_score(analysis, test, comparison->baseline)->status == STATUS_OK,
                      analysis_score(analysis, test, comparison->run)->status == STATUS_OK};
        if (has[0] && has[1] && !test_is_one_number(test))
            return g_strdup_printf("%s is no single number", test->id);
        if (has[0] && has[1])
            return g_strdup_printf(test->better == BETTER_UNKNOWN
                                       ? "nothing says whether more or less of %s is better"
                                       : "%s is not above zero on both sides",
                                   test->id);
        if (has[0] != has[1] &&
            (!only[has[1]] || (only[has[0]] && only[has[0]]->asked_id == test->asked_id)))
            only[has[1]] = test;
    }
    if (!only[0] || !only[1] || only[0]->asked_id != only[1]->asked_id)
        return g_strdup("no test has a value on both sides");
    if (only[0]->unit != only[1]->unit)
        return g_strdup_printf(
            "%s is in '%s' on one side and '%s' on the other, which cannot be converted",
            only[0]->asked_id, text_or(only[0]->unit, ""), text_or(only[1]->unit, ""));
    return g_strdup_printf("the two ran %s with another size, version, direction or arguments",
                           only[0]->asked_id);
}

// A guest's cost is often read as its host's, so what differs stands beside it.
static void append_host_difference(GString *sentence, const Comparison *comparison) {
    const Run *run = comparison->baseline;
    if (config_demands(&(Config){.settings = run->settings}) > 0)
        run = comparison->run;
    bool has_defaults = config_demands(&(Config){.settings = run->settings}) == 0;
    g_autofree char *difference = run->state && run->facts->host
                                      ? host_difference(run->state, run->facts->host, has_defaults)
                                      : NULL;
    if (difference)
        g_string_append_printf(sentence, " That is the guest's cost, and not its host's: %s.",
                               difference);
}

char *headline_of(const Analysis *analysis, const Comparison *comparison) {
    const Run *run = comparison->run;
    GString *sentence = g_string_new("");
    const char *context = analysis->context_of[run->index]->label;
    g_string_printf(sentence, "On %s%s%s%s, %s%s", run->system, run->emulated ? " (emulated)" : "",
                    context ? ", " : "", text_or(context, ""),
                    run_state(run)->guest ? "its host's " : "", run->config);
    g_autoptr(GPtrArray) compared = g_ptr_array_new();
    const Cost *cost = &comparison->overall;
    for (guint i = 0; comparison->overall_tests->len == 0 && i < analysis->tests->len; i++)
        if (comparison->costs[i].verdict != VERDICT_NONE) {
            g_ptr_array_add(compared, analysis->tests->pdata[i]);
            cost = &comparison->costs[i];
        }
    if (cost->verdict == VERDICT_NONE) {
        g_autofree char *cause = headline_obstacle(analysis, comparison);
        g_string_append_printf(sentence, " could not be compared with %s: %s.",
                               comparison->baseline->config, cause);
        return g_string_free(sentence, false);
    }
    g_autofree char *tests = name_tests(compared->len > 0 ? compared : comparison->overall_tests);
    if (compared->len > 1)
        g_string_append_printf(sentence,
                               " was compared with %s on %s, which are instruction timings or "
                               "controls and make no overall cost",
                               comparison->baseline->config, tests);
    else
        append_cost(sentence, cost, comparison->baseline->config, tests);
    g_autofree char *switched = what_was_switched(comparison);
    g_string_append_printf(sentence, "; %s.", switched);
    if (run_state(run)->guest)
        g_string_append(sentence, " Only the host was switched, and the work ran in its guest.");
    append_host_difference(sentence, comparison);
    return g_string_free(sentence, false);
}

char *headline_without_comparison(const Analysis *analysis) {
    if (analysis->tests->len == 0)
        return g_strdup("Nothing has been measured yet.");
    FOR_EACH (const Test, test, analysis->tests)
        if (test->derived && g_str_has_suffix(test->asked_id, ":returns"))
            return g_strdup("These are exact counts of the kernel's work. To price them on a real "
                            "CPU, give this result to 'mitibench estimate --counts', with the same "
                            "command or workloads.");
    return g_strdup(
        "There is no cost to give: each system ran one config, and the kernel's mitigations were "
        "not varied. Run another config into the same file to compare.");
}

char *headline_reopened(const Comparison *comparison) {
    const Run *const sides[] = {comparison->baseline, comparison->run};
    GString *sentences = g_string_new("");
    for (int weaker = 0; weaker < 2; weaker++) {
        g_autoptr(Texts) files = state_reopened(sides[1 - weaker]->state, sides[weaker]->state);
        g_autofree char *names = texts_join(files, ", ");
        if (*names)
            text_append_item(sentences, " ", "Choosing %s over %s reopens %s.",
                             sides[weaker]->config, sides[1 - weaker]->config, names);
    }
    return text_finish(sentences);
}

char *headline_differences(const Comparison *comparison) {
    const Run *run = comparison->run;
    const Run *baseline = comparison->baseline;
    if (!run->state || !baseline->state)
        return NULL;
    g_autoptr(Texts) keys = state_differences(baseline->state, run->state);
    g_autoptr(TextMap) before = state_flatten(baseline->state);
    g_autoptr(TextMap) after = state_flatten(run->state);
    g_autoptr(GString) list = g_string_new("");
    FOR_EACH (const char, key, keys) {
        text_append_item(list, "; ", "%s from \"%s\" to \"%s\"", key,
                         text_or(map_get(before, key), "not recorded"),
                         text_or(map_get(after, key), "not recorded"));
    }
    return list->len > 0 ? g_strdup_printf("On %s, against %s, %s changes %s.", run->system,
                                           baseline->config, run->config, list->str)
                         : NULL;
}

char *headline_baselines(const Analysis *analysis) {
    if (analysis_has_only_estimates(analysis))
        return g_strdup("");
    g_autoptr(GString) list = g_string_new("");
    const char *shared = NULL;
    FOR_EACH (const ComparedContext, compared, analysis->contexts) {
        const Run *run = compared->baseline;
        shared = list->len == 0 || shared == run->config ? run->config : NULL;
        text_append_item(list, "; ", "%s on %s", run->config, compared->full_label);
    }
    return g_strdup_printf("Baseline: %s.", shared ? shared : text_or(list->str, "none"));
}
