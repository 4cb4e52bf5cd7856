#include "analysis/contexts.h"

#include "result/config_names.h"

const char *const context_part_names[] = {"", "kernel", "microcode", "date", "system", NULL};

typedef struct {
    const Run *run;
    bool is_guess; // nothing told it from the next best
} Baseline;

static Baseline least_mitigated(const GPtrArray *runs) {
    bool all_have_states = true;
    FOR_EACH (const Run, run, runs)
        all_have_states &= run->state != NULL;
    Baseline least = {0};
    int least_rank = 0;
    FOR_EACH (const Run, run, runs) {
        int strength = all_have_states ? state_strength(run->state) : 0;
        int rank = strength * NAME_SENSES + (int)config_name_sense(run->config);
        if (!least.run || rank < least_rank) {
            least = (Baseline){run, false};
            least_rank = rank;
        } else if (rank == least_rank && run->asked_config != least.run->asked_config) {
            least.is_guess = true;
        }
    }
    return least;
}

static Baseline baseline_of(const Result *result, const GPtrArray *runs, const char *asked) {
    const char *const names[] = {asked, result->baseline};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        FOR_EACH (const Run, run, runs)
            if (text_is(run->config, names[i]))
                return (Baseline){run, false};
    // Files of one run each all name their own.
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    FOR_EACH (Run, run, runs)
        if (run->reference)
            g_ptr_array_add(named, run);
    const GPtrArray *candidates = named->len > 0 ? named : runs;
    const Run *first = candidates->pdata[0];
    return first->method ? (Baseline){first, false} : least_mitigated(candidates);
}

// Of the runs of the baseline config, the one that this run was measured beside.
static const Run *nearest_baseline(const Result *result, const GPtrArray *baselines,
                                   const Run *run) {
    const Run *nearest = baselines->pdata[0];
    if (baselines->len == 1 || run->asked_config == nearest->asked_config)
        return nearest;
    g_autoptr(Texts) own = run_invocations(result, run, false);
    int best = 0;
    FOR_EACH (const Run, baseline, baselines) {
        g_autoptr(Texts) theirs = run_invocations(result, baseline, false);
        bool is_same = context_same(run_context(run), run_context(baseline));
        // A context that a sweep or a CSV file has named is surer than a shared invocation.
        bool is_named = is_same && run->settings->context &&
                        settings_share_context(run->settings, baseline->settings);
        int nearness = 4 * is_named + 2 * texts_overlap(own, theirs) + is_same;
        nearest = nearness > best ? baseline : nearest;
        best = MAX(best, nearness);
    }
    return nearest;
}

// For a named context that lacks the baseline, as when each config was measured on a day or a
// kernel of its own. It takes the system's only one, or the only one on its kernel, unless its
// config ran there too. Otherwise it has none, and the run itself comes back.
static const Run *borrowed_baseline(const GPtrArray *runs, const GPtrArray *baselines,
                                    const Run *run) {
    const Run *only = NULL;
    guint count = 0;
    FOR_EACH (const Run, baseline, baselines)
        if (baselines->len == 1 || text_is(run_context(baseline).kernel, run_context(run).kernel)) {
            only = baseline;
            count++;
        }
    if (count != 1)
        return run;
    FOR_EACH (const Run, other, runs)
        if (other->asked_config == run->asked_config &&
            context_same(run_context(other), run_context(only)))
            return run;
    return only;
}

// `runs` are those of one system. Fills `chosen` by the run's index.
static void choose_baselines(const Result *result, const GPtrArray *runs, const char *asked,
                             const Run **chosen, Warnings *warnings) {
    Baseline first = baseline_of(result, runs, asked);
    g_assert(first.run);
    if (first.is_guess)
        warn(warnings, "baseline",
             "Nothing tells which config has the fewest mitigations, so %s was taken as the "
             "baseline. If that is wrong, costs show as gains: name it with --baseline.",
             first.run->config);
    g_autoptr(GPtrArray) baselines = g_ptr_array_new();
    g_ptr_array_add(baselines, (Run *)first.run);
    bool is_exact = asked && first.run->config != first.run->asked_config;
    FOR_EACH (Run, run, is_exact ? NULL : runs)
        if (run != first.run && run->asked_config == first.run->asked_config)
            g_ptr_array_add(baselines, run);
    FOR_EACH (const Run, run, runs) {
        const Run *nearest = nearest_baseline(result, baselines, run);
        bool is_elsewhere =
            (run->settings->context || (nearest->settings->context && !run->method)) &&
            !context_same(run_context(run), run_context(nearest));
        chosen[run->index] = is_elsewhere ? borrowed_baseline(runs, baselines, run) : nearest;
        if (chosen[run->index] == run && run->asked_config != first.run->asked_config)
            warn(warnings, "left-out", "%s has no cost in one context, where %s was not measured.",
                 run->config, first.run->asked_config);
    }
    FOR_EACH (const Run, run, runs)
        if (run->asked_config != chosen[run->index]->asked_config)
            chosen[chosen[run->index]->index] = chosen[run->index];
}

static void context_free(ComparedContext *context) {
    g_free(context->label);
    g_free(context->full_label);
    g_free(context);
}

bool contexts_differ_in(const char *left, const char *right) {
    return left && right && !text_is(left, right);
}

char *context_kernel_name(const GPtrArray *contexts, Context context) {
    FOR_EACH (const ComparedContext, other, context.kernel ? contexts : NULL)
        if (other->context.system == context.system &&
            text_is(context.kernel, other->context.kernel) &&
            contexts_differ_in(context.kernel_build, other->context.kernel_build))
            return g_strdup_printf("%s %.*s", context.kernel,
                                   (int)strcspn(context.kernel_build, " "), context.kernel_build);
    return g_strdup(context.kernel);
}

// Of the parts that vary among `all`, which are one system's.
static char *label_of(const GPtrArray *all, Context own) {
    g_autofree char *kernel = context_kernel_name(all, own);
    bool kernels = !text_is(kernel, own.kernel);
    bool microcodes = false;
    bool dates = false;
    FOR_EACH (const ComparedContext, other, all) {
        kernels |= !text_is(own.kernel, other->context.kernel);
        microcodes |= !own.is_unproved && !other->context.is_unproved &&
                      !text_is(own.microcode, other->context.microcode);
        dates |= !text_is(own.date, other->context.date);
    }
    GString *label = g_string_new(kernels ? text_or(kernel, "an unknown kernel") : "");
    if (microcodes)
        text_append_item(label, ", ", "microcode %s", text_or(own.microcode, "unknown"));
    if (dates)
        text_append_item(label, ", ", "%s", text_or(own.date, "an unknown date"));
    return text_finish(label);
}

static void label_contexts(const GPtrArray *all) {
    g_autoptr(Map) taken = map_new(NULL);
    FOR_EACH (ComparedContext, each, all) {
        each->label = label_of(all, each->context);
        g_autofree char *name = g_strjoin("\n", each->baseline->config, each->label, NULL);
        int number = map_add_to_count(taken, name, 1);
        if (number > 1)
            text_replace(
                &each->label,
                g_strdup_printf("%s (%d)",
                                text_or(each->label, text_or(each->context.kernel, "context")),
                                number));
        each->full_label = g_strjoin(", ", each->context.system, each->label, NULL);
    }
}

GPtrArray *contexts_find(const Result *result, const char *asked,
                         const ComparedContext **context_of, guint *systems, Warnings *warnings) {
    g_autoptr(Map) by_system = map_owning(g_ptr_array_unref);
    FOR_EACH (const Run, run, result->runs)
        map_group(by_system, run->system, run);
    *systems = map_size(by_system);
    g_autofree const Run **chosen = g_new0(const Run *, result->runs->len + 1);
    FOR_EACH_ENTRY (system, by_system)
        choose_baselines(result, system->value, asked, chosen, warnings);
    GPtrArray *contexts = list_owning(context_free);
    g_autoptr(Map) of_system = map_owning(g_ptr_array_unref);
    FOR_EACH (const Run, run, result->runs)
        if (chosen[run->index] == run) {
            g_ptr_array_add(contexts, NEW(ComparedContext, run_context(run), run, NULL, NULL));
            context_of[run->index] = contexts->pdata[contexts->len - 1];
            map_group(of_system, run->system, context_of[run->index]);
        }
    FOR_EACH_ENTRY (system, of_system)
        label_contexts(system->value);
    FOR_EACH (const Run, run, result->runs)
        context_of[run->index] = context_of[chosen[run->index]->index];
    return contexts;
}
