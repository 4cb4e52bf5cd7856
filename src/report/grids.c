#include "report/grids.h"

#include "base/list.h"
#include "machine/facts.h"
#include "machine/state.h"
#include "report/fleet.h"
#include "report/labels.h"
#include "report/summary.h"

#include <math.h>

enum { MOST_PAIRS = 60, MOST_GROUP_ROWS = 2000 };

Grid *grid_new(const char *title, const char *note, guint labels, const char *headings) {
    Grid *grid = g_new(Grid, 1);
    g_auto(GStrv) names = g_strsplit(headings, "|", -1);
    *grid = (Grid){title, note, g_strv_length(names), labels, list_owning(g_free)};
    for (GStrv name = names; *name; name++)
        g_ptr_array_add(grid->cells, g_strdup(*name));
    return grid;
}

void grid_free(Grid *grid) {
    g_ptr_array_unref(grid->cells);
    g_free(grid);
}

void grid_put(Grid *grid, const char *text) {
    g_ptr_array_add(grid->cells, g_strdup(text_or(text, "")));
}

void grids_keep(GPtrArray *grids, Grid *grid) {
    if (grid_rows(grid) > 1)
        g_ptr_array_add(grids, grid);
    else
        grid_free(grid);
}

bool grid_row_differs(const Grid *grid, guint row) {
    for (guint column = 2; column < grid->columns; column++)
        if (!text_is(grid_cell(grid, row, column), grid_cell(grid, row, 1)))
            return true;
    return false;
}

static json_t *state_texts(const Run *run) {
    return state_flatten(run->state);
}

static json_t *system_texts(const Run *run) {
    json_t *texts = json_object();
    json_object_update(texts, json_object_get(run->facts, "hardware"));
    json_object_update(texts, json_object_get(run->facts, "software"));
    return texts;
}

static json_t *detail_texts(const Run *run) {
    json_t *texts = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(run->facts, "details"), key, value) {
        g_autofree char *heading = facts_heading(key);
        json_object_set(texts, heading, value);
    }
    json_put_text(texts, "Kernel command line", json_text_at(run->state, "cmdline"));
    json_put_text(texts, "Notes", json_text_at(run->facts, "notes"));
    json_put_text(texts, "Date", json_text_at(run->facts, "date"));
    json_put_text(texts, "Switched by", run->method);
    return texts;
}

static Grid *side_by_side(const Analysis *analysis, const char *title,
                          json_t *(*texts_of)(const Run *)) {
    const GPtrArray *runs = analysis->result->runs;
    Grid *grid = grid_new(title, NULL, runs->len + 1, "Item");
    grid->columns += runs->len;
    g_autoptr(json_t) columns = json_array();
    g_autoptr(json_t) keys = json_object();
    FOR_EACH (const Run, run, runs) {
        g_ptr_array_add(grid->cells, run_label(analysis, run));
        json_array_append_new(columns, texts_of(run));
        json_object_update(keys, json_array_get(columns, run->index));
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (keys, key, value) {
        grid_put(grid, key);
        for (guint i = 0; i < runs->len; i++) {
            const json_t *cell = json_object_get(json_array_get(columns, i), key);
            if (cell && !json_is_string(cell))
                g_ptr_array_add(grid->cells, json_to_line(cell));
            else
                grid_put(grid, json_string_value(cell));
        }
    }
    return grid;
}

GPtrArray *grids_of_runs(const Analysis *analysis) {
    GPtrArray *grids = list_owning(grid_free);
    if (analysis->is_brief)
        return grids;
    grids_keep(grids, side_by_side(analysis, "Mitigation state", state_texts));
    grids_keep(grids, side_by_side(analysis, "Systems", system_texts));
    grids_keep(grids, side_by_side(analysis, "Details", detail_texts));
    return grids;
}

static void put_run(Grid *grid, const Analysis *analysis, const json_t *run) {
    const char *config = json_text_at(run, "config");
    g_ptr_array_add(grid->cells, analysis->systems > 1
                                     ? g_strjoin(": ", json_text_at(run, "system"), config, NULL)
                                     : g_strdup(config));
}

static void put_count(Grid *grid, const json_t *object, const char *key) {
    g_ptr_array_add(grid->cells, g_strdup_printf("%d", (int)json_integer_at(object, key)));
}

static Grid *means_grid(const Analysis *analysis, const json_t *means, bool geometric) {
    Grid *grid =
        geometric ? grid_new("Geometric means",
                             "The mean is the Phoronix Test Suite's, over the tests that every run "
                             "completed; higher is better. The cost is over the same tests, "
                             "against the baseline.",
                             2, "Over|Run|Tests|Mean|Cost")
                  : grid_new("Harmonic means", "Of the rates that share a unit; higher is better.",
                             2, "Over|Run|Tests|Mean");
    for (size_t i = 0; i < json_array_size(means); i++) {
        const json_t *mean = json_array_get(means, i);
        if (text_is(json_text_at(mean, "kind"), "geometric") != geometric)
            continue;
        g_ptr_array_add(grid->cells, g_strjoin(", ", text_or(json_text_at(mean, "group"), "all"),
                                               json_text_at(mean, "unit"), NULL));
        put_run(grid, analysis, mean);
        put_count(grid, mean, "tests");
        grid_put(grid, value_label(json_number_at(mean, "mean")).text);
        double cost = json_number_at(mean, "cost");
        if (geometric)
            grid_put(grid, isnan(cost) ? "" : percent_label(cost).text);
    }
    if (json_array_size(means) >= MOST_GROUP_ROWS)
        grid->note = "The first groups only. The JSON report has them all.";
    return grid;
}

static Grid *places_grid(const Analysis *analysis) {
    Grid *grid = grid_new("Wins and losses", "First and last places by value, noise ignored.", 1,
                          "Run|First|Last");
    g_autoptr(json_t) places = analysis->tests->len > 1 && analysis->result->runs->len > 1
                                   ? summary_places(analysis)
                                   : NULL;
    for (size_t i = 0; i < json_array_size(places); i++) {
        put_run(grid, analysis, json_array_get(places, i));
        put_count(grid, json_array_get(places, i), "wins");
        put_count(grid, json_array_get(places, i), "losses");
    }
    return grid;
}

static Grid *pairs_grid(const Analysis *analysis) {
    g_autoptr(json_t) pairs = summary_across_systems(analysis);
    Grid *grid =
        grid_new("Across systems",
                 json_array_size(pairs) > MOST_PAIRS
                     ? "The first 60 pairs; the JSON report has more. No figure here is a "
                       "mitigation's cost."
                     : "The extra time that the run behind takes. The machines differ, so this is "
                       "no mitigation's cost.",
                 2, "Ahead|Behind|By|Tests");
    for (size_t i = 0; i < MIN(json_array_size(pairs), MOST_PAIRS); i++) {
        const json_t *pair = json_array_get(pairs, i);
        put_run(grid, analysis, json_object_get(pair, "ahead"));
        put_run(grid, analysis, json_object_get(pair, "behind"));
        grid_put(grid, percent_label(json_number_at(pair, "extra_time")).text + 1);
        put_count(grid, pair, "tests");
    }
    return grid;
}

static Grid *cohorts_grid(const Analysis *analysis) {
    Grid *grid = grid_new("Cost by CPU model", "The mean's interval has the machine as its unit.",
                          2, "CPU|Config|Machines|Mean|95% interval");
    FOR_EACH (const Cohort, cohort, analysis->cohorts) {
        grid_put(grid, cohort->cpu);
        grid_put(grid, cohort->config);
        grid_put(grid, exact_label(cohort->members->len).text);
        grid_put(grid, percent_label(cohort->mean.cost).text);
        g_ptr_array_add(grid->cells, interval_label(&(Cost){.estimate = cohort->mean}));
    }
    return grid;
}

static Grid *machines_grid(const Analysis *analysis) {
    Grid *grid = grid_new("Cost by machine", NULL, 2, "Machine|Config|Cost|95% interval|Verdict");
    FOR_EACH (const Cohort, cohort, analysis->cohorts)
        FOR_EACH (const Comparison, member, cohort->members) {
            const Cost *cost = machine_cost(analysis, member);
            g_ptr_array_add(
                grid->cells,
                g_strconcat(member->run->system,
                            g_ptr_array_find(cohort->outliers, member, NULL) ? " (outlier)" : "",
                            NULL));
            grid_put(grid, member->run->config);
            grid_put(grid, percent_label(cost->estimate.cost).text);
            g_ptr_array_add(grid->cells, interval_label(cost));
            grid_put(grid, verdict_name(cost->verdict));
        }
    return grid;
}

GPtrArray *grids_of_summaries(const Analysis *analysis, bool by_group) {
    GPtrArray *grids = list_owning(grid_free);
    grids_keep(grids, cohorts_grid(analysis));
    grids_keep(grids, machines_grid(analysis));
    if (analysis->is_brief)
        return grids;
    g_autoptr(json_t) means = summary_means(analysis, by_group ? MOST_GROUP_ROWS : 0);
    grids_keep(grids, means_grid(analysis, means, true));
    grids_keep(grids, means_grid(analysis, means, false));
    grids_keep(grids, places_grid(analysis));
    grids_keep(grids, pairs_grid(analysis));
    return grids;
}
