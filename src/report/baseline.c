#include "report/baseline.h"

#include "base/list.h"
#include "machine/state.h"
#include "result/config_names.h"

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

Baseline baseline_of(const Result *result, const GPtrArray *runs, const char *asked) {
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

static GHashTable *invocations_of(const Result *result, const Run *run) {
    GHashTable *invocations = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Test, test, result->tests) {
        const Series *series = test_series(test, run);
        for (guint i = 0; series && i < series->trial_count; i++)
            if (series->trials[i].origin->invocation)
                g_hash_table_add(invocations, (char *)series->trials[i].origin->invocation);
    }
    return invocations;
}

static gboolean is_in(void *key, void *unused, void *set) {
    (void)unused;
    return g_hash_table_contains(set, key);
}

static bool share_kernel(const Run *run, const Run *other) {
    static const char *const aspects[] = {"kernel", "kernel_build", "microcode"};
    for (size_t i = 0; i < G_N_ELEMENTS(aspects); i++)
        if (!text_is(json_text_at(run->state, aspects[i]), json_text_at(other->state, aspects[i])))
            return false;
    return run->method ||
           text_is(json_text_at(json_object_get(run->facts, "software"), "Kernel"),
                   json_text_at(json_object_get(other->facts, "software"), "Kernel"));
}

const Run *baseline_twin_for(const Result *result, const GPtrArray *twins, const Run *run) {
    const Run *nearest = twins->pdata[0];
    if (twins->len == 1 || run->asked_config == nearest->asked_config)
        return nearest;
    g_autoptr(GHashTable) own = invocations_of(result, run);
    int best = 0;
    FOR_EACH (const Run, twin, twins) {
        g_autoptr(GHashTable) theirs = invocations_of(result, twin);
        int nearness =
            2 * (g_hash_table_find(own, is_in, theirs) != NULL) + share_kernel(run, twin);
        nearest = nearness > best ? twin : nearest;
        best = MAX(best, nearness);
    }
    return nearest;
}
