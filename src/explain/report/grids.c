#include "explain/report/grids.h"

#include "explain/analysis/categories.h"
#include "explain/analysis/cohorts.h"
#include "explain/analysis/hardest.h"
#include "explain/analysis/summary.h"
#include "explain/report/labels.h"
#include "result/test_names.h"

enum {
    MOST_PAIRS = 60,
    MOST_GROUP_ROWS = 2000,
    MOST_HEAT_CELLS = 200000,
    MACHINES_FOR_HEAT_MAP = 3
};

static TextMap *state_texts(const Run *run) {
    return state_flatten(run->state);
}

static TextMap *system_texts(const Run *run) {
    TextMap *texts = text_map_new();
    text_map_merge(texts, run->facts->hardware, true);
    text_map_merge(texts, run->facts->software, true);
    return texts;
}

static TextMap *detail_texts(const Run *run) {
    TextMap *texts = text_map_new();
    FOR_EACH_ENTRY (detail, run->facts->details) {
        g_autofree char *heading = facts_heading(detail->key);
        text_map_set(texts, heading, detail->value);
    }
    text_map_put(texts, "Kernel command line", run_state(run)->cmdline);
    text_map_put(texts, "Notes", run->facts->notes);
    text_map_put(texts, "Date", run->facts->date);
    text_map_put(texts, "Switched by", method_name(run->method));
    return texts;
}

typedef enum { DIFFERS_FROM_BASELINE, DIFFERS_ACROSS_SYSTEMS, IS_ALIKE, LIKENESSES } Likeness;

static Likeness likeness_of(const Analysis *analysis, const GPtrArray *columns, const char *key) {
    Likeness likeness = IS_ALIKE;
    FOR_EACH (const Run, run, analysis->result->runs) {
        const char *text = map_get(columns->pdata[run->index], key);
        if (!text_is(text, map_get(columns->pdata[analysis_baseline(analysis, run)->index], key)))
            return DIFFERS_FROM_BASELINE;
        if (!text_is(text, map_get(columns->pdata[0], key)))
            likeness = DIFFERS_ACROSS_SYSTEMS;
    }
    return likeness;
}

// The rows that differ come first.
static Grid *side_by_side(const Analysis *analysis, const char *title,
                          TextMap *(*texts_of)(const Run *)) {
    const GPtrArray *runs = analysis->result->runs;
    Grid *grid = grid_new(title, NULL, runs->len + 1, "Item");
    grid->columns += runs->len;
    grid->is_by_run = true;
    g_autoptr(GPtrArray) columns = list_owning(map_free);
    g_autoptr(TextMap) rows = text_map_new();
    FOR_EACH (const Run, run, runs) {
        g_ptr_array_add(grid->cells, run_label(analysis, run));
        g_ptr_array_add(columns, texts_of(run));
        text_map_merge(rows, columns->pdata[run->index], false);
    }
    for (Likeness likeness = 0; likeness < LIKENESSES; likeness++)
        FOR_EACH_ENTRY (row, rows) {
            if (likeness_of(analysis, columns, row->key) != likeness)
                continue;
            grid_put(grid, row->key);
            FOR_EACH (const TextMap, column, columns)
                grid_put(grid, map_get(column, row->key));
        }
    return grid;
}

void grids_add_runs(Document *report, const Analysis *analysis) {
    if (analysis_has_only_estimates(analysis))
        return;
    document_keep_grid(report, side_by_side(analysis, "Mitigation state", state_texts));
    document_keep_grid(report, side_by_side(analysis, "Systems", system_texts));
    document_keep_grid(report, side_by_side(analysis, "Details", detail_texts));
}

static Grid *means_grid(const Analysis *analysis, const GPtrArray *means, bool geometric) {
    Grid *grid =
        geometric ? grid_new("Geometric means",
                             "The mean is the Phoronix Test Suite's, over the tests that every run "
                             "completed; higher is better. The cost is over the same tests, "
                             "against the baseline.",
                             2, "Over|Run|Tests|Mean|Cost")
                  : grid_new("Harmonic means", "Of the rates that share a unit; higher is better.",
                             2, "Over|Run|Tests|Mean");
    FOR_EACH (const RunMean, mean, means) {
        if (mean->is_geometric != geometric)
            continue;
        g_autofree char *over = g_strjoin(", ", text_or(mean->group, "all"), mean->unit, NULL);
        g_autofree char *run = analysis_run_name(analysis, mean->run);
        grid_add_row(grid,
                     ARGUMENTS(over, run, exact_label(mean->tests->len).text,
                               value_label(mean->mean).text,
                               isnan(mean->cost.cost) ? "" : percent_label(mean->cost.cost).text));
        FOR_EACH (const Test, test, mean->group ? mean->tests : NULL)
            grid_tie_row(grid, test);
    }
    if (means->len >= MOST_GROUP_ROWS)
        text_replace(&grid->note, g_strdup("The first groups only. The JSON report has them all."));
    return grid;
}

static Grid *places_grid(const Analysis *analysis) {
    Grid *grid = grid_new("Wins and losses", "First and last places by value, noise ignored.", 1,
                          "Run|First|Last");
    if (analysis->tests->len < 2 || analysis->result->runs->len < 2)
        return grid;
    g_autofree Places *places = summary_places(analysis);
    FOR_EACH (const Run, run, analysis->result->runs) {
        g_ptr_array_add(grid->cells, analysis_run_name(analysis, run));
        grid_put(grid, exact_label(places[run->index].first).text);
        grid_put(grid, exact_label(places[run->index].last).text);
    }
    return grid;
}

static Grid *pairs_grid(const Analysis *analysis) {
    g_autoptr(GPtrArray) pairs = summary_across_systems(analysis);
    Grid *grid =
        grid_new("Across systems",
                 pairs->len > MOST_PAIRS
                     ? "The first 60 pairs; the JSON report has more. No figure here is a "
                       "mitigation's cost."
                     : "The extra time that the run behind takes. The machines differ, so this is "
                       "no mitigation's cost.",
                 2, "Ahead|Behind|By|Tests");
    for (size_t i = 0; i < MIN(pairs->len, MOST_PAIRS); i++) {
        const RunPair *pair = pairs->pdata[i];
        g_ptr_array_add(grid->cells, analysis_run_name(analysis, pair->ahead));
        g_ptr_array_add(grid->cells, analysis_run_name(analysis, pair->behind));
        grid_put(grid, percent_label(pair->extra_time).text + 1);
        grid_put(grid, exact_label(pair->tests).text);
    }
    return grid;
}

Grid *grid_of_cohorts(const Analysis *analysis) {
    Grid *grid = grid_new("Cost by CPU model", "The cost is the mean over the machines.", 2,
                          "CPU|Config|Machines|Median|Cost|95% interval");
    grid->is_in_summary = true;
    FOR_EACH (const Cohort, cohort, analysis->cohorts) {
        const Run *run = ((const Comparison *)cohort->members->pdata[0])->run;
        g_autofree char *cpu = g_strconcat(cohort->cpu, run->emulated ? " (emulated)" : "", NULL);
        g_autofree char *config = g_strjoin(" on ", cohort->config, cohort->context, NULL);
        grid_add_row(grid, ARGUMENTS(cpu, config, exact_label(cohort->members->len).text,
                                     percent_label(cohort->median).text,
                                     percent_label(cohort->mean.cost).text,
                                     interval_label(&(Cost){.estimate = cohort->mean}).text));
    }
    return grid;
}

static void put_cost(Grid *grid, guint tests, const Cost *cost, bool names_unreplicated) {
    grid_put(grid, exact_label(tests).text);
    grid_put(grid, percent_label(cost->estimate.cost).text);
    grid_put(grid, interval_label(cost).text);
    grid_put(grid, verdict_label(cost, names_unreplicated));
}

Grid *grid_of_comparisons(const Analysis *analysis) {
    Grid *grid = grid_new(analysis->systems > 1 ? "Cost by machine" : "Cost by config", NULL, 2,
                          "Machine|Config|Tests|Cost|95% interval|Verdict");
    grid->is_in_summary = true;
    FOR_EACH (const Comparison, comparison, analysis->comparisons) {
        const Run *run = comparison->run;
        const Cost *cost = machine_cost(analysis, comparison);
        if (!cost)
            continue;
        g_ptr_array_add(grid->cells,
                        g_strconcat(run->system, run->emulated ? " (emulated)" : "",
                                    cohorts_have_outlier(analysis, comparison) ? " (outlier)" : "",
                                    NULL));
        g_ptr_array_add(grid->cells, g_strjoin(" on ", run->config,
                                               analysis->context_of[run->index]->label, NULL));
        put_cost(grid, MAX(comparison->overall_tests->len, 1), cost, analysis->has_replicated_cost);
    }
    return grid;
}

void grids_add_switches(Document *report, const Analysis *analysis) {
    Grid *grid =
        grid_new("Measured: what it costs a program to switch on more protection for itself", NULL,
                 4, "Switch|Overall|95% interval|Hit hardest");
    FOR_EACH (const Comparison, comparison, analysis->comparisons) {
        const Cost *cost = machine_cost(analysis, comparison);
        if (!cost)
            continue;
        g_autoptr(GArray) hits =
            hardest_tests(analysis, &(GPtrArray){(void **)&comparison, 1}, TOWARD_SLOWER);
        const Hit *hit = hits->len > 0 ? &g_array_index(hits, Hit, 0) : NULL;
        g_autofree char *hardest =
            hit && hit->is_shown
                ? g_strdup_printf("%s (%s)", hit->test->id, percent_label(hit->cost).text)
                : NULL;
        grid_add_row(grid,
                     ARGUMENTS(comparison->run->config, percent_label(cost->estimate.cost).text,
                               interval_label(cost).text, text_or(hardest, "")));
    }
    if (grid_rows(grid) == 1)
        document_add(report, PASSAGE_PARAGRAPH, "No switch could be measured here.");
    document_keep_grid(report, grid);
}

void grids_add_kinds_asked_for(Document *report, const Analysis *analysis) {
    if (analysis->options.means != MEANS_BY_CATEGORY)
        return;
    Grid *grid =
        grid_new("Cost by kind of work", NULL, 2, "Kind|Run|Tests|Cost|95% interval|Verdict");
    FOR_EACH (const Category, category, analysis->categories)
        FOR_EACH (const Comparison, comparison, analysis->comparisons) {
            const Run *run = comparison->run;
            if (!category_cost(category, run))
                continue;
            grid_put(grid, category_label(category));
            g_ptr_array_add(grid->cells, analysis->comparisons->len > 1 ? run_label(analysis, run)
                                                                        : g_strdup(""));
            put_cost(grid, category->counted_tests[run->index], category_cost(category, run),
                     analysis->has_replicated_cost);
        }
    document_keep_grid(report, grid);
}

static void add_summaries(Document *report, const Analysis *analysis, bool by_group) {
    g_autoptr(GPtrArray) means = summary_means(analysis, by_group ? MOST_GROUP_ROWS : 0);
    document_keep_grid(report, means_grid(analysis, means, true));
    document_keep_grid(report, means_grid(analysis, means, false));
    document_keep_grid(report, places_grid(analysis));
    document_keep_grid(report, pairs_grid(analysis));
}

void grids_add_summaries(Document *report, const Analysis *analysis) {
    add_summaries(report, analysis, true);
}

void grids_add_summaries_asked_for(Document *report, const Analysis *analysis) {
    Means means = analysis->options.means;
    add_summaries(report, analysis, means == MEANS_BY_FAMILY || means == MEANS_BY_SUITE);
}

static Map *by_cpu_and_config(const Analysis *analysis) {
    Map *groups = map_owning(g_ptr_array_unref);
    FOR_EACH (const Comparison, comparison, analysis->comparisons) {
        const Run *run = comparison->run;
        const char *context = analysis->context_of[run->index]->label;
        g_autofree char *heading = g_strdup_printf(
            "%s%s%s against %s%s%s%s", text_or(run->facts->cpu, ""), run->facts->cpu ? ": " : "",
            run->config, comparison->baseline->config, context ? " on " : "", text_or(context, ""),
            run->emulated ? " (emulated)" : "");
        map_group(groups, heading, comparison);
    }
    return groups;
}

static void put_heat(Grid *grid, const Cost *cost) {
    g_ptr_array_add(grid->cells,
                    !cost || cost->verdict == VERDICT_NONE
                        ? g_strdup("-")
                        : g_strconcat(percent_label(cost->estimate.cost).text,
                                      cost->verdict == VERDICT_INCONCLUSIVE ? "?" : "", NULL));
}

void grids_add_heat_map(Document *report, const Analysis *analysis) {
    if (analysis->comparisons->len == 0 ||
        (analysis->cohorts->len == 0 && analysis->systems < MACHINES_FOR_HEAT_MAP))
        return;
    guint tests = MIN(analysis->tests->len, MOST_HEAT_CELLS / analysis->comparisons->len);
    GString *note = g_string_new("");
    if (analysis->has_replicated_cost)
        g_string_append(note, "A question mark is a cost that cannot be told from zero.");
    if (tests < analysis->tests->len)
        text_append_item(note, " ", "These are the first %u tests; --only chooses others.", tests);
    Grid *grid = grid_new("Cost on each machine", NULL, 2, "Of|Machine|overall");
    grid->note = text_finish(note);
    grid->comparisons = g_ptr_array_new();
    for (guint i = 0; i < tests; i++, grid->columns++)
        g_ptr_array_add(grid->cells, test_name(analysis->tests->pdata[i]));
    g_autoptr(Map) groups = by_cpu_and_config(analysis);
    FOR_EACH_ENTRY (group, groups)
        FOR_EACH (Comparison, member, group->value) {
            g_ptr_array_add(grid->comparisons, member);
            grid_put(grid, group->key);
            grid_put(grid, member->run->system);
            put_heat(grid, machine_cost(analysis, member));
            for (guint i = 0; i < tests; i++)
                put_heat(grid, &member->costs[i]);
        }
    document_add_grid(report, grid);
}
