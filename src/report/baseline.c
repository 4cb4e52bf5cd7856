#include "report/baseline.h"

#include "base/list.h"
#include "machine/state.h"

// Lower for a name that says less is mitigated.
static int rank_by_name(const Run *run) {
    static const char *const patterns[] = {
        "^off$|mitigations?[ =:_-]*(off|disabled|none)|(no|without)[ _-]*mitigation|unmitigated",
        "vulnerable|unpatched|\\bno[ _-]?(k?pti|spectre|mds|retpoline)",
        // Switching SMT off mitigates.
        "(?<!smt|smt[ =_-]|ht|ht[ =_-])(?<![a-z])off(?![a-z])",
        "stock|baseline",
    };
    int rank = 0;
    while (rank < (int)G_N_ELEMENTS(patterns) &&
           !g_regex_match_simple(patterns[rank], run->config, G_REGEX_CASELESS, 0))
        rank++;
    return rank;
}

static const Run *least_mitigated(const GPtrArray *runs) {
    bool all_have_states = true;
    FOR_EACH (const Run, run, runs)
        all_have_states &= run->state != NULL;
    const Run *least = NULL;
    int least_strength = 0;
    int least_rank = 0;
    FOR_EACH (const Run, run, runs) {
        int strength = all_have_states ? state_strength(run->state) : 0;
        int rank = rank_by_name(run);
        if (!least || strength < least_strength ||
            (strength == least_strength && rank < least_rank)) {
            least = run;
            least_strength = strength;
            least_rank = rank;
        }
    }
    return least;
}

const Run *baseline_of(const Result *result, const char *system, const char *asked) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    FOR_EACH (Run, run, result->runs)
        if (run->system == system)
            g_ptr_array_add(runs, run);
    const char *const names[] = {asked, result->baseline};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        FOR_EACH (const Run, run, runs)
            if (text_is(run->config, names[i]))
                return run;
    // Files of one run each all name their own.
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    FOR_EACH (Run, run, runs)
        if (run->reference)
            g_ptr_array_add(named, run);
    const GPtrArray *candidates = named->len > 0 ? named : runs;
    const Run *first = candidates->pdata[0];
    return first->method ? first : least_mitigated(candidates);
}
