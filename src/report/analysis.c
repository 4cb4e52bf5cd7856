#include "report/analysis.h"

#include "base/error.h"
#include "base/warning.h"
#include "report/baseline.h"
#include "report/caveats.h"
#include "report/fleet.h"
#include "report/selection.h"
#include "report/shares.h"
#include "result/cost_estimate.h"
#include "result/ladder.h"
#include "result/view.h"

#include <math.h>
#include <string.h>

enum { MOST_SYSTEMS_IN_FULL = 12 };

void analysis_free(Analysis *analysis) {
    g_clear_pointer(&analysis->cohorts, g_ptr_array_unref);
    g_ptr_array_unref(analysis->tests);
    g_ptr_array_unref(analysis->estimates);
    g_ptr_array_unref(analysis->comparisons);
    g_clear_pointer(&analysis->attributions, g_ptr_array_unref);
    if (analysis->result != analysis->whole)
        result_view_free((Result *)analysis->result);
    g_free(analysis->baselines);
    g_free(analysis->comparison_of);
    g_free(analysis->geomeans);
    g_free(analysis->measured);
    json_decref(analysis->warnings);
    g_free(analysis->scores.all);
    g_free(analysis);
}

const Score *analysis_score(const Analysis *analysis, const Test *test, const Run *run) {
    return scores_at(analysis->scores, test, run);
}

char *analysis_run_name(const Analysis *analysis, const Run *run) {
    return analysis->systems > 1 ? g_strdup_printf("%s: %s", run->system, run->config)
                                 : g_strdup(run->config);
}

static bool check_baseline(const Result *result, const char *baseline, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Run, run, result->runs) {
        if (text_is(run->config, baseline))
            return true;
        if (g_hash_table_add(seen, (char *)run->config))
            g_ptr_array_add(names, (char *)run->config);
    }
    g_autofree char *suggestion = text_suggestion(baseline, names);
    g_autofree char *some = text_name_some(names, 8);
    return refuse(error, "--baseline: there is no config '%s'.%s The result has %s.", baseline,
                  suggestion, text_or(some, "none"));
}

const Cost *analysis_cost(const Analysis *analysis, guint position, const Run *run) {
    const Comparison *comparison = analysis->comparison_of[run->index];
    const Cost *cost = comparison ? &comparison->costs[position] : NULL;
    return cost && cost->verdict != VERDICT_NONE ? cost : NULL;
}

double analysis_normalised(const Analysis *analysis, const Test *test, const Run *run) {
    double mean = analysis_score(analysis, test, run)->summary.mean;
    double base = analysis_score(analysis, test, analysis->baselines[run->index])->summary.mean;
    if (!(mean > 0 && base > 0) || test->better == BETTER_UNKNOWN || test->display)
        return NAN;
    return test->better == BETTER_LOWER ? base / mean : mean / base;
}

static void find_baselines_among(Analysis *analysis, const GPtrArray *runs) {
    Baseline baseline = baseline_of(analysis->result, runs, analysis->options.baseline);
    if (baseline.is_guess)
        warn(analysis->warnings, "baseline",
             "Nothing tells which config has the fewest mitigations, so %s was taken as the "
             "baseline. If that is wrong, costs show as gains: name it with --baseline.",
             baseline.run->config);
    g_autoptr(GPtrArray) twins = g_ptr_array_new();
    g_ptr_array_add(twins, (Run *)baseline.run);
    bool is_exact =
        analysis->options.baseline && baseline.run->config != baseline.run->asked_config;
    FOR_EACH (Run, run, is_exact ? NULL : runs)
        if (run != baseline.run && run->asked_config == baseline.run->asked_config)
            g_ptr_array_add(twins, run);
    FOR_EACH (const Run, run, runs)
        analysis->baselines[run->index] = baseline_twin_for(analysis->result, twins, run);
    FOR_EACH (const Run, run, runs) {
        const Run *own = analysis->baselines[run->index];
        if (run->asked_config != own->asked_config)
            analysis->baselines[own->index] = own;
    }
}

static void find_baselines(Analysis *analysis) {
    g_autoptr(GPtrArray) systems = list_owning(g_ptr_array_unref);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    FOR_EACH (Run, run, analysis->result->runs) {
        if (!g_hash_table_contains(by_name, run->system)) {
            g_ptr_array_add(systems, g_ptr_array_new());
            g_hash_table_insert(by_name, (char *)run->system, systems->pdata[systems->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(by_name, run->system), run);
    }
    FOR_EACH (const GPtrArray, runs, systems)
        find_baselines_among(analysis, runs);
    analysis->systems = systems->len;
}

static void compare_within_systems(Analysis *analysis) {
    g_ptr_array_set_size(analysis->comparisons, 0);
    FOR_EACH (const Run, run, analysis->result->runs) {
        const Run *baseline = analysis->baselines[run->index];
        if (run == baseline)
            continue;
        Comparison *comparison = comparison_new(analysis->scores, analysis->tests, run, baseline);
        g_ptr_array_add(analysis->comparisons, comparison);
        analysis->comparison_of[run->index] = comparison;
    }
}

bool analysis_is_complete(const Analysis *analysis, const Test *test) {
    FOR_EACH (const Run, run, analysis->result->runs)
        if (analysis->measured[run->index] &&
            !(analysis_score(analysis, test, run)->summary.mean > 0))
            return false;
    return true;
}

guint analysis_geomeans(const Analysis *analysis, const GPtrArray *tests, double *geomeans) {
    const GPtrArray *runs = analysis->result->runs;
    memset(geomeans, 0, runs->len * sizeof *geomeans);
    guint count = 0;
    FOR_EACH (const Test, test, tests) {
        if (test->derived || test->display || !analysis_is_complete(analysis, test))
            continue;
        count++;
        FOR_EACH (const Run, run, runs) {
            double mean = analysis_score(analysis, test, run)->summary.mean;
            geomeans[run->index] += log(test->better == BETTER_LOWER ? 100 / mean : mean);
        }
    }
    for (guint i = 0; i < runs->len; i++)
        geomeans[i] = count > 1 ? exp(geomeans[i] / count) : NAN;
    return count;
}

static bool check_systems(const Result *result, GStrv wanted, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const Run, run, wanted && *wanted ? result->runs : NULL)
        if (!g_ptr_array_find(names, run->system, NULL))
            g_ptr_array_add(names, (char *)run->system);
    FOR_EACH (const CostEstimate, estimate, wanted && *wanted ? result->estimates : NULL)
        if (!g_ptr_array_find_with_equal_func(names, estimate->system, g_str_equal, NULL))
            g_ptr_array_add(names, estimate->system);
    for (; wanted && *wanted; wanted++)
        if (!g_ptr_array_find_with_equal_func(names, *wanted, g_str_equal, NULL)) {
            g_autofree char *some = text_name_some(names, 8);
            return refuse(error, "--system: there is no system '%s'. The result has %s.", *wanted,
                          text_or(some, "none"));
        }
    return true;
}

static bool is_shown(const Run *run, const void *context) {
    const AnalysisOptions *options = context;
    return (options->steps || !run_is_step(run)) &&
           (!options->systems || !*options->systems ||
            g_strv_contains((const char *const *)options->systems, run->system));
}

Analysis *analysis_new(const Result *whole, const AnalysisOptions *options, GError **error) {
    if (!check_systems(whole, options->systems, error))
        return NULL;
    const Result *view = result_view(whole, is_shown, options);
    const Result *result = view ? view : whole;
    size_t runs = result->runs->len + 1;
    g_autoptr(Analysis) analysis = g_new(Analysis, 1);
    *analysis = (Analysis){
        .result = result,
        .whole = whole,
        .options = *options,
        .title = text_or(result->title, "Mitigation costs"),
        .tests = g_ptr_array_new(),
        .estimates = g_ptr_array_new(),
        .comparisons = list_owning(comparison_free),
        .baselines = g_new0(const Run *, runs),
        .comparison_of = g_new0(const Comparison *, runs),
        .geomeans = g_new(double, runs),
        .measured = g_new0(bool, runs),
        .warnings = json_array(),
        .scores = {g_new0(Score, (size_t)result->tests->len * result->runs->len + 1),
                   result->runs->len},
    };
    FOR_EACH (Test, test, result->tests)
        FOR_EACH (const Run, run, result->runs) {
            Score score = score_of(result, test, run);
            *scores_at(analysis->scores, test, run) = score;
            analysis->measured[run->index] |= score.summary.n > 0;
        }
    if ((options->baseline && !check_baseline(result, options->baseline, error)) ||
        !selection_filter(analysis, error))
        return NULL;
    find_baselines(analysis);
    compare_within_systems(analysis);
    if (options->sort) {
        selection_sort(analysis);
        compare_within_systems(analysis);
    }
    analysis_geomeans(analysis, analysis->tests, analysis->geomeans);
    analysis->attributions = attributions_of(analysis);
    analysis->cohorts = cohorts_of(analysis);
    analysis->is_brief = analysis->cohorts->len > 0 && analysis->systems > MOST_SYSTEMS_IN_FULL;
    caveats_find(analysis);
    return g_steal_pointer(&analysis);
}
