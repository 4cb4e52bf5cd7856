// The page does no statistics of its own: each baseline's costs are worked out here. Only where
// that would make the page too large does its script divide the means, and then it gives no
// intervals.
#include "analysis/analyse.h"
#include "base/codec.h"
#include "report/headline.h"
#include "report/labels.h"
#include "report/page/markup.h"
#include "result/test_names.h"

enum { MOST_COSTS_IN_VIEWS = 30000 };

static json_t *cost_to_json(const Cost *cost) {
    if (!cost)
        return json_null();
    return json_pack("[o o o s s s]", json_from_number(cost->estimate.cost),
                     json_from_number(cost->estimate.low), json_from_number(cost->estimate.high),
                     percent_label(cost->estimate.cost).text, interval_label(cost).text,
                     verdict_name(cost->verdict));
}

static void put_markup(json_t *view, const char *key, const Analysis *analysis,
                       void (*write)(GString *, const Analysis *)) {
    g_autoptr(GString) markup = g_string_new("");
    write(markup, analysis);
    json_object_set_new(view, key, json_string(markup->str));
}

static json_t *baseline_indexes(const Analysis *analysis) {
    json_t *indexes = json_array();
    FOR_EACH (const Run, run, analysis->result->runs)
        json_array_append_new(indexes, json_integer(analysis_baseline(analysis, run)->index));
    return indexes;
}

// Costs are keyed by the test's index in the result, since sorting by cost moves the tests.
static json_t *view_of(const Analysis *shown, const char *baseline) {
    AnalysisOptions options = shown->options;
    options.baseline = baseline;
    g_autoptr(Analysis) analysis = analysis_new(shown->whole, &options, NULL);
    g_autofree char *sentence = headline_baselines(analysis);
    json_t *costs = json_object();
    json_t *overall = json_array();
    FOR_EACH (const Run, run, analysis->result->runs) {
        const Comparison *comparison = analysis->comparison_of[run->index];
        bool pooled = comparison && comparison->overall_tests->len > 1;
        json_array_append_new(overall, cost_to_json(pooled ? &comparison->overall : NULL));
    }
    for (guint i = 0; i < analysis->tests->len; i++) {
        json_t *row = json_array();
        FOR_EACH (const Run, run, analysis->result->runs)
            json_array_append_new(row, cost_to_json(analysis_cost(analysis, i, run)));
        json_object_set_new(
            costs, exact_label(((const Test *)analysis->tests->pdata[i])->index).text, row);
    }
    json_t *view = json_pack("{ss so so so}", "sentence", sentence, "baselines",
                             baseline_indexes(analysis), "overall", overall, "costs", costs);
    put_markup(view, "answer", analysis, markup_answer);
    put_markup(view, "trends", analysis, markup_trends);
    put_markup(view, "heat", analysis, markup_heat_map);
    put_markup(view, "warnings", analysis, markup_warnings);
    put_markup(view, "summaries", analysis, markup_summaries);
    return view;
}

static json_t *test_to_json(const Analysis *analysis, guint position, bool with_means) {
    const Test *test = analysis->tests->pdata[position];
    double largest = NAN;
    double widest = NAN;
    json_t *means = with_means && test->better && test_is_one_number(test) ? json_array() : NULL;
    FOR_EACH (const Run, run, analysis->result->runs) {
        const Cost *cost = analysis_cost(analysis, position, run);
        largest = fmax(largest, cost ? cost->estimate.cost : NAN);
        widest = fmax(widest, cost ? fabs(cost->estimate.cost) : NAN);
        if (means)
            json_array_append_new(
                means, json_from_number(analysis_score(analysis, test, run)->summary.mean));
    }
    g_autofree char *name = test_name(test);
    return json_pack("{si ss ss ss sb sb so so so so*}", "key", test->index, "id", test->id, "name",
                     name, "unit", text_or(test->unit, ""), "higher", test->better == BETTER_HIGHER,
                     "counts", counts_overall(test), "seconds",
                     json_from_number(analysis_test_seconds(analysis, test)), "largest",
                     json_from_number(largest), "widest", json_from_number(widest), "means", means);
}

json_t *views_describe(const Analysis *analysis) {
    const GPtrArray *runs = analysis->result->runs;
    g_autoptr(Texts) configs = texts_new();
    json_t *described_runs = json_array();
    FOR_EACH (const Run, run, runs) {
        texts_add_once(configs, run->config);
        g_autofree char *label = run_label(analysis, run);
        json_array_append_new(described_runs,
                              json_pack("{ss ss ss si}", "system",
                                        analysis->context_of[run->index]->full_label, "config",
                                        run->config, "label", label, "colour",
                                        chart_colour(analysis, run)));
    }
    // Each comparison's sentences weigh about as much as twenty costs.
    size_t weight = (size_t)configs->len * runs->len * (analysis->tests->len + 20);
    bool complete = weight <= MOST_COSTS_IN_VIEWS;
    json_t *views = json_array();
    for (size_t i = 0; complete && i < configs->len; i++)
        json_array_append_new(views, view_of(analysis, configs->pdata[i]));
    json_t *tests = json_array();
    for (guint i = 0; i < analysis->tests->len; i++)
        json_array_append_new(tests, test_to_json(analysis, i, !complete));
    return json_pack("{so so so so so si}", "runs", described_runs, "tests", tests, "configs",
                     codec_encode_list(NULL, configs), "views", views, "baselines",
                     baseline_indexes(analysis), "mostBars", MOST_COST_BARS);
}
