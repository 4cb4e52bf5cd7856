#include "analysis/analysis.h"

#include "analysis/caveats.h"
#include "analysis/cohorts.h"
#include "analysis/selection.h"
#include "analysis/shares.h"
#include "base/error.h"
#include "result/cost_estimate.h"
#include "result/details.h"
#include "result/step_chain.h"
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
    g_clear_pointer(&analysis->contexts, g_ptr_array_unref);
    g_free(analysis->context_of);
    g_free(analysis->comparison_of);
    g_free(analysis->geomeans);
    g_free(analysis->measured);
    g_ptr_array_unref(analysis->warnings);
    g_free(analysis->scores.all);
    g_free(analysis);
}

const Score *analysis_score(const Analysis *analysis, const Test *test, const Run *run) {
    return scores_at(analysis->scores, test, run);
}

const Run *analysis_baseline(const Analysis *analysis, const Run *run) {
    return analysis->context_of[run->index]->baseline;
}

double analysis_test_seconds(const Analysis *analysis, const Test *test) {
    double seconds = 0;
    guint runs = 0;
    FOR_EACH (const Run, run, analysis->result->runs)
        if (test_series(test, run)) {
            seconds += series_seconds(test_series(test, run));
            runs++;
        }
    return runs > 0 ? seconds / runs : 0;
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
    double base = analysis_score(analysis, test, analysis_baseline(analysis, run))->summary.mean;
    if (!(mean > 0 && base > 0) || test->better == BETTER_UNKNOWN || test->display)
        return NAN;
    return test->better == BETTER_LOWER ? base / mean : mean / base;
}

static void compare_within_contexts(Analysis *analysis) {
    g_ptr_array_set_size(analysis->comparisons, 0);
    FOR_EACH (const Run, run, analysis->result->runs) {
        const Run *baseline = analysis_baseline(analysis, run);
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

static bool check_systems(const Result *result, const Texts *wanted, GError **error) {
    g_autoptr(Texts) names = texts_new();
    FOR_EACH (const Run, run, list_size(wanted) > 0 ? result->runs : NULL)
        texts_add_once(names, run->system);
    FOR_EACH (const CostEstimate, estimate, list_size(wanted) > 0 ? result->estimates : NULL)
        texts_add_once(names, estimate->system);
    g_autoptr(Texts) unknown = texts_without(wanted, names);
    g_autofree char *some = text_name_some(names, 8);
    return unknown->len == 0 ||
           refuse(error, "--system: there is no system '%s'. The result has %s.",
                  (char *)unknown->pdata[0], text_or(some, "none"));
}

static bool is_shown(const Run *run, const void *context) {
    const AnalysisOptions *options = context;
    return (options->steps || !run_is_step(run)) &&
           (list_size(options->systems) == 0 || texts_have(options->systems, run->system));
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
        .context_of = g_new0(const ComparedContext *, runs),
        .comparison_of = g_new0(const Comparison *, runs),
        .geomeans = g_new(double, runs),
        .measured = g_new0(bool, runs),
        .warnings = records_new(),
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
    analysis->contexts = contexts_find(result, options->baseline, analysis->context_of,
                                       &analysis->systems, analysis->warnings);
    compare_within_contexts(analysis);
    if (options->sort) {
        selection_sort(analysis);
        compare_within_contexts(analysis);
    }
    analysis_geomeans(analysis, analysis->tests, analysis->geomeans);
    analysis->attributions = attributions_of(analysis);
    analysis->cohorts = cohorts_of(analysis);
    analysis->is_brief = analysis->cohorts->len > 0 && analysis->systems > MOST_SYSTEMS_IN_FULL;
    caveats_find(analysis);
    return g_steal_pointer(&analysis);
}
