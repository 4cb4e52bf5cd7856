#include "report/summary.h"

#include "base/list.h"
#include "report/labels.h"

#include <math.h>
#include <string.h>

enum { MOST_RUNS_IN_PAIRS = 64 };

// Lists of tests under names, in the order that the names came.
typedef struct {
    GPtrArray *names;
    GHashTable *tests;
} Groups;

static Groups groups_new(void) {
    return (Groups){list_owning(g_free), g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                               (GDestroyNotify)g_ptr_array_unref)};
}

static void groups_clear(Groups *groups) {
    g_hash_table_unref(groups->tests);
    g_ptr_array_unref(groups->names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)

static void groups_add(Groups *groups, const char *name, Test *test) {
    if (!g_hash_table_contains(groups->tests, name)) {
        char *copy = g_strdup(name);
        g_ptr_array_add(groups->names, copy);
        g_hash_table_insert(groups->tests, copy, g_ptr_array_new());
    }
    g_ptr_array_add(g_hash_table_lookup(groups->tests, name), test);
}

static json_t *mean_to_json(const char *kind, const char *group, const char *unit, const Run *run,
                            guint tests, double mean) {
    return json_pack("{ss ss? ss? ss ss si so}", "kind", kind, "group", group, "unit", unit,
                     "system", run->system, "config", run->config, "tests", tests, "mean",
                     json_from_number(mean));
}

// The ratio of the two means. It has an interval where it is also the overall cost of its tests,
// which leaves out instruction timings, controls and unpaired rounds.
static Estimate cost_of_mean(const Analysis *analysis, const GPtrArray *complete, const Run *run,
                             const double *geomeans) {
    const Comparison *whole = analysis->comparison_of[run->index];
    if (!whole)
        return (Estimate){NAN, NAN, NAN, NAN};
    double cost = geomeans[whole->baseline->index] / geomeans[run->index] - 1;
    if (fabs(whole->overall.estimate.cost - cost) < 1e-9 &&
        whole->overall_tests->len == complete->len)
        return whole->overall.estimate;
    g_autoptr(Comparison) part = comparison_new(analysis->scores, complete, run, whole->baseline);
    return fabs(part->overall.estimate.cost - cost) < 1e-9 ? part->overall.estimate
                                                           : (Estimate){cost, NAN, NAN, NAN};
}

static void add_geometric(json_t *means, const Analysis *analysis, const char *group,
                          const GPtrArray *tests) {
    g_autoptr(GPtrArray) complete = g_ptr_array_new();
    FOR_EACH (Test, test, tests)
        if (!test->derived && !test->display && analysis_is_complete(analysis, test))
            g_ptr_array_add(complete, test);
    g_autofree double *geomeans = g_new(double, analysis->result->runs->len + 1);
    guint count = analysis_geomeans(analysis, complete, geomeans);
    FOR_EACH (const Run, run, analysis->result->runs) {
        if (isnan(geomeans[run->index]))
            continue;
        json_t *mean = mean_to_json("geometric", group, NULL, run, count, geomeans[run->index]);
        Estimate cost = cost_of_mean(analysis, complete, run, geomeans);
        json_object_set_new(mean, "cost", json_from_number(cost.cost));
        json_object_set_new(mean, "low", json_from_number(cost.low));
        json_object_set_new(mean, "high", json_from_number(cost.high));
        json_array_append_new(means, mean);
    }
}

static bool is_rate(const Test *test) {
    return test->better == BETTER_HIGHER && test->unit &&
           (strchr(test->unit, '/') || strcasestr(test->unit, " per ") ||
            g_str_has_suffix(test->unit, "PS") || g_str_has_suffix(test->unit, "bps"));
}

static void add_harmonic(json_t *means, const Analysis *analysis, const char *group,
                         const GPtrArray *tests) {
    g_auto(Groups) units = groups_new();
    FOR_EACH (Test, test, tests)
        if (is_rate(test) && !test->derived && !test->display &&
            analysis_is_complete(analysis, test))
            groups_add(&units, test->unit, test);
    FOR_EACH (const char, unit, units.names) {
        const GPtrArray *rates = g_hash_table_lookup(units.tests, unit);
        FOR_EACH (const Run, run, analysis->result->runs) {
            double inverses = 0;
            FOR_EACH (const Test, test, rates)
                inverses += 1 / analysis_score(analysis, test, run)->summary.mean;
            if (rates->len > 1 && !isnan(inverses))
                json_array_append_new(means, mean_to_json("harmonic", group, unit, run, rates->len,
                                                          rates->len / inverses));
        }
    }
}

static void group_test(Groups *groups, const json_t *suites, Test *test) {
    g_autofree char *name =
        suites ? g_strndup(test->id, strcspn(test->id, ":~")) : test_family(test);
    if (!suites)
        groups_add(groups, name, test);
    const char *suite = NULL;
    json_t *members = NULL;
    json_object_foreach ((json_t *)suites, suite, members)
        if (json_has_text(members, name))
            groups_add(groups, suite, test);
}

json_t *summary_means(const Analysis *analysis, size_t most) {
    json_t *means = json_array();
    add_geometric(means, analysis, NULL, analysis->tests);
    add_harmonic(means, analysis, NULL, analysis->tests);
    g_auto(Groups) groups = groups_new();
    FOR_EACH (Test, test, most > 0 ? analysis->tests : NULL)
        group_test(&groups, analysis->options.suites, test);
    FOR_EACH (const char, name, groups.names) {
        const GPtrArray *tests = g_hash_table_lookup(groups.tests, name);
        if (tests->len > 1 && json_array_size(means) < most) {
            add_geometric(means, analysis, name, tests);
            add_harmonic(means, analysis, name, tests);
        }
    }
    return means;
}

// The one run with the highest value times `sign`. NULL for a tie, or for no contest.
static const Run *sole_extreme(const Analysis *analysis, const Test *test, double sign) {
    const Run *extreme = NULL;
    double highest = -INFINITY;
    guint contestants = 0;
    FOR_EACH (const Run, run, analysis->result->runs) {
        double value = sign * analysis_score(analysis, test, run)->summary.mean;
        contestants += !isnan(value);
        if (value >= highest)
            extreme = value > highest ? run : NULL;
        highest = fmax(highest, value);
    }
    return contestants > 1 ? extreme : NULL;
}

json_t *summary_places(const Analysis *analysis) {
    guint runs = analysis->result->runs->len;
    g_autofree int *counts = g_new0(int, 2 * runs + 1);
    FOR_EACH (const Test, test, analysis->tests)
        for (int last = 0; last < 2 && counts_overall(test) && test->better; last++) {
            const Run *run =
                sole_extreme(analysis, test, (test->better == BETTER_HIGHER) != last ? 1 : -1);
            if (run)
                counts[2 * run->index + last]++;
        }
    json_t *places = json_array();
    FOR_EACH (const Run, run, analysis->result->runs)
        json_array_append_new(places, json_pack("{ss ss si si}", "system", run->system, "config",
                                                run->config, "wins", counts[2 * run->index],
                                                "losses", counts[2 * run->index + 1]));
    return places;
}

// The log of each run's time for each test, a run to a row. NaN where there is none.
static double *log_times(const Analysis *analysis) {
    double *logs = g_new(double, (size_t)analysis->tests->len * analysis->result->runs->len + 1);
    double *next = logs;
    FOR_EACH (const Run, run, analysis->result->runs)
        FOR_EACH (const Test, test, analysis->tests) {
            double mean = analysis_score(analysis, test, run)->summary.mean;
            double sign = test->better == BETTER_LOWER ? 1 : -1;
            *next++ = counts_overall(test) && test->better && mean > 0 ? sign * log(mean) : NAN;
        }
    return logs;
}

static void add_pair(json_t *pairs, const double *logs, size_t tests, const Run *one,
                     const Run *other) {
    double sum = 0;
    int count = 0;
    for (size_t i = 0; i < tests; i++) {
        double step = logs[other->index * tests + i] - logs[one->index * tests + i];
        sum += isnan(step) ? 0 : step;
        count += !isnan(step);
    }
    const Run *ahead = sum >= 0 ? one : other;
    const Run *behind = sum >= 0 ? other : one;
    if (count > 0)
        json_array_append_new(
            pairs,
            json_pack("{s{ss ss} s{ss ss} so si}", "ahead", "system", ahead->system, "config",
                      ahead->config, "behind", "system", behind->system, "config", behind->config,
                      "extra_time", json_from_number(expm1(fabs(sum) / count)), "tests", count));
}

json_t *summary_across_systems(const Analysis *analysis) {
    json_t *pairs = json_array();
    const GPtrArray *runs = analysis->result->runs;
    g_autofree double *logs = analysis->systems > 1 ? log_times(analysis) : NULL;
    guint count = logs ? MIN(runs->len, MOST_RUNS_IN_PAIRS) : 0;
    for (guint i = 0; i < count; i++)
        for (guint j = i + 1; j < count; j++) {
            const Run *one = runs->pdata[i];
            const Run *other = runs->pdata[j];
            if (one->system != other->system && one->emulated == other->emulated)
                add_pair(pairs, logs, analysis->tests->len, one, other);
        }
    return pairs;
}
