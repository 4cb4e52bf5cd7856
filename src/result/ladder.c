#include "result/ladder.h"

#include <math.h>

bool run_is_step(const Run *run) {
    return run->settings->without->len > 0;
}

static void ladder_free(Ladder *ladder) {
    g_ptr_array_unref(ladder->steps);
    g_ptr_array_unref(ladder->invocations);
    g_ptr_array_unref(ladder->groups);
    g_free(ladder);
}

static bool took_part(const Result *result, const Run *run, const char *invocation) {
    FOR_EACH (const Test, test, result->tests) {
        const Series *series = test_series(test, run);
        for (guint i = 0; series && i < series->trial_count; i++)
            if (series->trials[i].origin->invocation == invocation &&
                series->trials[i].status == STATUS_OK)
                return true;
    }
    return false;
}

static Ladder *ladder_between(GPtrArray *ladders, const Run *top, const Run *off) {
    FOR_EACH (Ladder, ladder, ladders)
        if (ladder->top == top && ladder->off == off)
            return ladder;
    Ladder *ladder = g_new(Ladder, 1);
    *ladder = (Ladder){top, off, g_ptr_array_new(), g_ptr_array_new(), texts_new()};
    g_ptr_array_add(ladders, ladder);
    return ladder;
}

static void add_invocation(GPtrArray *ladders, const Result *result, const char *invocation) {
    const Run *ends[2] = {NULL, NULL};
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    FOR_EACH (Run, run, result->runs) {
        if (!took_part(result, run, invocation))
            continue;
        const Run **end = &ends[text_is(run->settings->preset, "off")];
        if (run_is_step(run))
            g_ptr_array_add(steps, run);
        else if (!*end)
            *end = run;
    }
    if (!ends[0] || !ends[1])
        return;
    Ladder *ladder = ladder_between(ladders, ends[0], ends[1]);
    g_ptr_array_add(ladder->invocations, (char *)invocation);
    FOR_EACH (Run, step, steps) {
        if (!g_ptr_array_find(ladder->steps, step, NULL))
            g_ptr_array_add(ladder->steps, step);
        texts_merge(ladder->groups, step->settings->without);
    }
    if (ladder->groups->len > MAX_GROUPS)
        g_ptr_array_remove(ladders, ladder);
}

GPtrArray *ladders_find(const Result *result) {
    GPtrArray *ladders = list_owning(ladder_free);
    FOR_EACH (const Invocation, invocation, result->invocations)
        if (invocation->options->attribute)
            add_invocation(ladders, result, invocation->id);
    return ladders;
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
static int group_between(const Ladder *ladder, const Run *upper, const Run *lower) {
    g_autoptr(Texts) more = texts_without(lower->settings->without, upper->settings->without);
    guint group = 0;
    bool is_next =
        more->len == 1 && lower->settings->without->len == upper->settings->without->len + 1 &&
        g_ptr_array_find_with_equal_func(ladder->groups, more->pdata[0], g_str_equal, &group);
    return is_next ? (int)group : -1;
}

static bool step_down(const Round *round, const Run **at, const Run *to, size_t group,
                      Descent *descent) {
    double regained = mean_log_time(round, *at) - mean_log_time(round, to);
    if (isnan(regained))
        return false;
    descent->log_time[group] = regained;
    descent->sides[group][0] = *at;
    descent->sides[group][1] = *at = to;
    return true;
}

static bool take_next_step(const Ladder *ladder, const Round *round, const Run **at,
                           Descent *descent) {
    FOR_EACH (const Run, step, ladder->steps) {
        int group = group_between(ladder, *at, step);
        if (group >= 0 && step_down(round, at, step, (size_t)group, descent))
            return true;
    }
    return false;
}

static void add_descent(const Ladder *ladder, const Round *round, GArray *descents) {
    size_t groups = ladder->groups->len;
    Descent descent = {0};
    const Run *at = ladder->top;
    for (size_t i = 0; i < groups; i++)
        if (!take_next_step(ladder, round, &at, &descent))
            return;
    if (step_down(round, &at, ladder->off, groups, &descent))
        g_array_append_val(descents, descent);
}

GArray *ladder_descents(const Ladder *ladder, const GPtrArray *tests) {
    GArray *descents = g_array_new(false, false, sizeof(Descent));
    const Series *series = tests->len > 0 ? test_series(tests->pdata[0], ladder->top) : NULL;
    Round round = {tests, NULL, NO_ROUND};
    for (guint i = 0; series && i < series->trial_count; i++) {
        const Trial *trial = &series->trials[i];
        if (trial->round == NO_ROUND ||
            !g_ptr_array_find(ladder->invocations, trial->origin->invocation, NULL) ||
            (trial->round == round.round && trial->origin->invocation == round.invocation))
            continue;
        round = (Round){tests, trial->origin->invocation, trial->round};
        add_descent(ladder, &round, descents);
    }
    return descents;
}
