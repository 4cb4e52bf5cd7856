#include "result/step_chain.h"

bool run_is_step(const Run *run) {
    return run->settings->without->len > 0;
}

static void chain_free(StepChain *chain) {
    g_ptr_array_unref(chain->steps);
    g_ptr_array_unref(chain->invocations);
    g_ptr_array_unref(chain->groups);
    g_free(chain);
}

static StepChain *chain_between(GPtrArray *chains, const Run *top, const Run *off) {
    FOR_EACH (StepChain, chain, chains)
        if (chain->top == top && chain->off == off)
            return chain;
    StepChain *chain = NEW(StepChain, top, off, g_ptr_array_new(), g_ptr_array_new(), texts_new());
    g_ptr_array_add(chains, chain);
    return chain;
}

// `runs` are those of the invocation, under one kernel.
static void add_runs(GPtrArray *chains, const GPtrArray *runs, const char *invocation) {
    const Run *ends[2] = {NULL, NULL};
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    FOR_EACH (Run, run, runs) {
        const Run **end = &ends[text_is(run->settings->preset, "off")];
        if (run_is_step(run))
            g_ptr_array_add(steps, run);
        else if (!*end)
            *end = run;
    }
    if (!ends[0] || !ends[1])
        return;
    StepChain *chain = chain_between(chains, ends[0], ends[1]);
    g_ptr_array_add(chain->invocations, (char *)invocation);
    FOR_EACH (Run, step, steps) {
        if (!g_ptr_array_find(chain->steps, step, NULL))
            g_ptr_array_add(chain->steps, step);
        texts_merge(chain->groups, step->settings->without);
    }
    if (chain->groups->len > MAX_GROUPS)
        g_ptr_array_remove(chains, chain);
}

static void add_invocation(GPtrArray *chains, const Result *result, const char *invocation) {
    g_autoptr(Map) by_kernel = map_owning(g_ptr_array_unref);
    FOR_EACH (const Run, run, result->runs) {
        g_autoptr(Texts) ids = run_invocations(result, run, true);
        if (texts_have(ids, invocation))
            map_group(by_kernel, text_or(run_named_context(run)->kernel, ""), run);
    }
    FOR_EACH_ENTRY (kernel, by_kernel)
        add_runs(chains, kernel->value, invocation);
}

GPtrArray *step_chains_find(const Result *result) {
    GPtrArray *chains = list_owning(chain_free);
    FOR_EACH (const Invocation, invocation, result->invocations)
        if (invocation->options->attribute)
            add_invocation(chains, result, invocation->id);
    return chains;
}

typedef struct {
    const GPtrArray *tests;
    const char *invocation;
    int round;
} Round;

// NaN unless the run has a value for every test in that round.
static double mean_log_time(const Round *round, const Run *run) {
    double logs = 0;
    FOR_EACH (const Test, test, round->tests) {
        const Series *series = test_series(test, run);
        double sum = 0;
        double count = 0;
        for (guint i = 0; series && i < series->trial_count; i++) {
            const Trial *trial = &series->trials[i];
            if (trial->status == STATUS_OK && trial->round == round->round &&
                trial->origin->invocation == round->invocation) {
                sum += trial->value;
                count++;
            }
        }
        logs += sum > 0 ? log(sum / count) * (test->better == BETTER_HIGHER ? -1 : 1) : NAN;
    }
    return logs / round->tests->len;
}

// The index of the one group that `lower` has off besides those of `upper`; or -1.
static int group_between(const StepChain *chain, const Run *upper, const Run *lower) {
    g_autoptr(Texts) more = texts_without(lower->settings->without, upper->settings->without);
    guint group = 0;
    bool is_next =
        more->len == 1 && lower->settings->without->len == upper->settings->without->len + 1 &&
        g_ptr_array_find_with_equal_func(chain->groups, more->pdata[0], g_str_equal, &group);
    return is_next ? (int)group : -1;
}

static bool step_down(const Round *round, const Run **at, const Run *to, size_t group,
                      StepTimes *times) {
    double regained = mean_log_time(round, *at) - mean_log_time(round, to);
    if (isnan(regained))
        return false;
    times->log_time[group] = regained;
    times->sides[group][0] = *at;
    times->sides[group][1] = *at = to;
    return true;
}

static bool take_next_step(const StepChain *chain, const Round *round, const Run **at,
                           StepTimes *times) {
    FOR_EACH (const Run, step, chain->steps) {
        int group = group_between(chain, *at, step);
        if (group >= 0 && step_down(round, at, step, (size_t)group, times))
            return true;
    }
    return false;
}

static void add_step_times(const StepChain *chain, const Round *round, GArray *timed_rounds) {
    size_t groups = chain->groups->len;
    StepTimes times = {0};
    const Run *at = chain->top;
    for (size_t i = 0; i < groups; i++)
        if (!take_next_step(chain, round, &at, &times))
            return;
    if (step_down(round, &at, chain->off, groups, &times))
        g_array_append_val(timed_rounds, times);
}

GArray *step_chain_rounds(const StepChain *chain, const GPtrArray *tests) {
    GArray *timed_rounds = g_array_new(false, false, sizeof(StepTimes));
    const Series *series = tests->len > 0 ? test_series(tests->pdata[0], chain->top) : NULL;
    Round round = {tests, NULL, NO_ROUND};
    for (guint i = 0; series && i < series->trial_count; i++) {
        const Trial *trial = &series->trials[i];
        if (trial->round == NO_ROUND ||
            !g_ptr_array_find(chain->invocations, trial->origin->invocation, NULL) ||
            (trial->round == round.round && trial->origin->invocation == round.invocation))
            continue;
        round = (Round){tests, trial->origin->invocation, trial->round};
        add_step_times(chain, &round, timed_rounds);
    }
    return timed_rounds;
}
