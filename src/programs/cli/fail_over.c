#include "programs/cli/console.h"
#include "programs/cli/reporting.h"
#include "report/headline.h"
#include "report/labels.h"
#include "workload/sensor_metrics.h"

static bool is_too_slow(const Analysis *analysis, const Comparison *comparison, guint position,
                        double limit) {
    const Cost *cost = &comparison->costs[position];
    const char *test = ((const Test *)analysis->tests->pdata[position])->id;
    bool is_proven = cost->verdict == VERDICT_SLOWER && cost->estimate.low > limit;
    if (!is_proven && !(cost->estimate.cost > limit))
        return false;
    g_autofree char *run = analysis_run_name(analysis, comparison->run);
    if (is_proven)
        console_say("--fail-over: %s costs at least %s on %s.", run,
                    percent_label(cost->estimate.low).text, test);
    else
        console_say("--fail-over: %s reads %s on %s (%s, %s), which is above the limit but not "
                    "proven to be.",
                    run, percent_label(cost->estimate.cost).text, test, verdict_name(cost->verdict),
                    text_or(interval_label(cost).text, "no interval"));
    return is_proven;
}

// A test that was skipped on both sides could not run here, which says nothing of either config.
static bool lost_a_side(const Analysis *analysis, const Comparison *comparison, const Test *test) {
    const Run *const sides[] = {comparison->run, comparison->baseline};
    for (int side = 0; side < 2; side++) {
        const Score *score = analysis_score(analysis, test, sides[side]);
        bool other_ran = analysis_score(analysis, test, sides[1 - side])->status == STATUS_OK;
        if (test->derived || score->status == STATUS_OK ||
            !(score->failures > 0 || (score->failure && other_ran)))
            continue;
        g_autofree char *run = analysis_run_name(analysis, sides[side]);
        console_say("--fail-over: %s has no value for %s: %s.", run, test->id,
                    text_or(score->failure ? score->failure->reason : NULL, "it failed"));
        return true;
    }
    return false;
}

static bool comparison_trips(const Analysis *analysis, const Comparison *comparison, double limit,
                             guint *unreplicated) {
    bool tripped = false;
    bool compared = false;
    for (guint i = 0; i < analysis->tests->len; i++) {
        const Test *test = analysis->tests->pdata[i];
        if (test->derived && sensor_is_detail(test->asked_id))
            continue;
        compared |= comparison->costs[i].verdict != VERDICT_NONE;
        *unreplicated += comparison->costs[i].verdict == VERDICT_UNREPLICATED;
        tripped |= is_too_slow(analysis, comparison, i, limit);
        tripped |= lost_a_side(analysis, comparison, test);
    }
    if (!compared && !tripped) {
        g_autofree char *headline = headline_of(analysis, comparison);
        console_say("--fail-over: %s", headline);
    }
    return tripped || !compared;
}

bool fail_over_trips(const Analysis *analysis, double limit) {
    bool tripped = analysis->comparisons->len == 0;
    if (tripped)
        console_say("--fail-over: no two configs were measured, so there is no cost to judge.");
    guint unreplicated = 0;
    FOR_EACH (const Comparison, comparison, analysis->comparisons)
        tripped |= comparison_trips(analysis, comparison, limit, &unreplicated);
    if (unreplicated > 0)
        console_say("--fail-over cannot judge %u unreplicated cost%s. Measure in rounds.",
                    unreplicated, text_plural(unreplicated));
    return tripped;
}
