#include "explain/analysis/caveats.h"

#include "explain/analysis/comparison_caveats.h"
#include "explain/analysis/shared_caveats.h"
#include "explain/analysis/shares.h"
#include "explain/analysis/trends.h"
#include "result/cost_estimate.h"
#include "result/details.h"
#include "result/history.h"
#include "result/repeats.h"
#include "result/step_chain.h"
#include "result/test_names.h"

// Repeats are dropped at the end, since a large result has thousands of these.
#define add_caveat(analysis, ...) warn_about((analysis)->warnings, ABOUT_FIGURES, __VA_ARGS__)

// Each host's lost windows are counted by their cause.
static void check_windows(Analysis *analysis) {
    g_autoptr(Map) counts = map_new(NULL);
    FOR_EACH (const Test, test, analysis->tests)
        FOR_EACH (const Run, run, test->derived ? NULL : analysis->result->runs) {
            const Series *series = run_is_observed(run) ? test_series(test, run) : NULL;
            for (guint i = 0; series && i < series->trial_count; i++) {
                const TrialDetail *detail = series->trials[i].detail;
                if (!detail || !detail->reason || !detail->window || !detail->window->host)
                    continue;
                g_autofree char *key = g_strjoin("\n", detail->window->host, detail->reason, NULL);
                map_add_to_count(counts, key, 1);
            }
        }
    FOR_EACH_ENTRY (entry, counts) {
        g_auto(GStrv) parts = g_strsplit(entry->key, "\n", 2);
        int count = map_count(counts, entry->key);
        add_caveat(analysis, "windows", "%s lost %d window%s: %s%s", parts[0], count,
                   text_plural((size_t)count), parts[1],
                   g_str_has_suffix(parts[1], ".") ? "" : ".");
    }
}

static void check_shares(Analysis *analysis, const Attribution *attribution) {
    FOR_EACH (const Split, split, attribution->splits)
        if (split->shares && split->rounds < ROUNDS_FOR_VERDICTS)
            add_caveat(
                analysis, "few-rounds",
                "Only %u complete rounds stand behind the shares of %s, too few to trust them. "
                "Raise --rounds or --budget.",
                split->rounds, split->test ? split->test->id : "all workloads");
}

// Imports whose titles differ, as "C" and "C++" do, share an id only by chance.
static void check_namesakes(Analysis *analysis) {
    g_autoptr(Map) firsts = map_new(NULL);
    g_autofree const Test **first_of = g_new0(const Test *, analysis->result->tests->len + 1);
    FOR_EACH (Test, test, analysis->result->tests) {
        g_autofree char *name = test_name(test);
        g_autofree char *folded = g_utf8_casefold(name, -1);
        g_autofree char *worded = g_strjoin("\n", test->asked_id, folded, NULL);
        const char *key =
            test->imported && !map_get(firsts, test->asked_id) ? worded : test->asked_id;
        if (!map_get(firsts, key))
            map_set(firsts, key, test);
        first_of[test->index] = map_get(firsts, key);
    }
    FOR_EACH (const Test, test, analysis->tests) {
        const Test *first = first_of[test->index];
        if (test->id != test->asked_id && strchr(test->id, '~') &&
            (first != test || !test->imported))
            add_caveat(analysis, "not-pooled",
                       "%s had another size, version, program, unit or arguments than %s, so its "
                       "samples are kept apart.",
                       test->id, first != test ? first->id : test->asked_id);
    }
}

static void check_off(Analysis *analysis, const Run *run) {
    g_autofree char *left = texts_join(run_state(run)->mechanisms, ", ");
    if (text_is(run->settings->preset, "off") && analysis->measured[run->index] && *left)
        add_caveat(analysis, "switch", "%s still pays for %s, so no cost against it includes that.",
                   run->config, left);
}

static void check_cores(Analysis *analysis, const Run *run) {
    const State *host = run->facts->host;
    CoreKinds cores = host ? host->cores : run_state(run)->cores;
    if (cores == CORES_EFFICIENCY)
        add_caveat(
            analysis, "cores",
            "%s was measured on its efficiency cores only. Its performance cores have other costs.",
            run->system);
    else if (cores == CORES_MIXED && host)
        add_caveat(analysis, "cores",
                   "%s could move between the host's performance and efficiency cores, whose costs "
                   "differ. Choose one kind with --pin.",
                   run->system);
    else if (cores == CORES_MIXED)
        add_caveat(analysis, "cores",
                   "%s has performance and efficiency cores, whose costs differ. Built-in "
                   "workloads are held on a performance core, and others can move between the "
                   "kinds. To measure one kind, start mitibench with 'taskset -c CPUS'.",
                   run->system);
}

// Numbered configs of two or more kinds are most likely boots.
static void hint_at_repeats(Analysis *analysis) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Map) repeated = map_new(NULL);
    const char *example = NULL;
    FOR_EACH (const Run, run, analysis->result->runs) {
        g_autofree char *name = run->method ? NULL : repeat_base_name(run->asked_config);
        if (name && !g_hash_table_add(seen, g_strjoin("\n", run->system, name, NULL))) {
            map_add_to_count(repeated, name, 1);
            example = example ? example : run->config;
        }
    }
    if (map_size(repeated) > 1)
        add_caveat(
            analysis, "repeats",
            "Configs such as %s differ from another only in a number. If they are boots of one "
            "config, add --repeats to get a verdict.",
            example);
}

// A command's own program has a version, but the files that it reads have none.
static void check_folders(Analysis *analysis) {
    g_autoptr(Map) folders = map_new(NULL);
    FOR_EACH (const Invocation, invocation, analysis->result->invocations) {
        g_autofree char *command = texts_join(invocation->options->command.arguments, "\n");
        char *folder = invocation->options->workloads->folder;
        if (!*command || !folder)
            continue;
        if (!text_is(text_or(map_get(folders, command), folder), folder))
            warn(analysis->warnings, "confounded",
                 "One command was run from different folders. If its files differ there, its "
                 "samples are not of the same work; --name keeps them apart.");
        map_set(folders, command, folder);
    }
}

static void check_failures(Analysis *analysis, const Run *run) {
    g_autoptr(GPtrArray) flaky = g_ptr_array_new();
    guint failures = 0;
    FOR_EACH (const Test, test, analysis->tests) {
        const Score *score = analysis_score(analysis, test, run);
        if (score->status == STATUS_OK && score->failures > 0) {
            g_ptr_array_add(flaky, (char *)test->id);
            failures += score->failures;
        }
    }
    g_autofree char *name = analysis_run_name(analysis, run);
    g_autofree char *tests = text_name_some(flaky, NAMES_SHOWN);
    if (failures > 0)
        add_caveat(
            analysis, "failed-trials",
            "%s: %u trial%s of %s failed and went unscored. If those were the slow ones, the mean "
            "is too low.",
            name, failures, text_plural(failures), tests);
}

// A step's failures would otherwise be seen only with --steps.
static void check_step(Analysis *analysis, const Run *step) {
    FOR_EACH (const Test, test, analysis->whole->tests) {
        Score score = score_of(analysis->whole, test, step);
        if (score.failures == 0)
            continue;
        add_caveat(
            analysis, "failed-trials",
            "The step '%s' failed on %s: %s. Shares use only complete rounds; --steps shows all.",
            step->config, test->id,
            text_or(score.failure ? score.failure->reason : NULL, "no reason was recorded"));
        return;
    }
}

static void check_invocation(Analysis *analysis, const Invocation *invocation, Map *shared) {
    const RunOptions *options = invocation->options;
    const char *machine = options->fleet ? text_or(options->system_name, options->machine) : NULL;
    g_autoptr(Warnings) own = records_new();
    FOR_EACH (const Warning, warning, invocation->warnings)
        warn_about(own, invocation->id, warning->code, "%s", warning->text);
    FOR_EACH (const Warning, warning, own)
        if (machine && !text_is(warning->code, "by-node"))
            shared_caveats_add(shared, options->fleet, warning->code, machine, warning->text);
        else
            warn_about(analysis->warnings, text_or(options->fleet, invocation->id), warning->code,
                       "%s", warning->text);
    const char *problem = invocation->progress->problem;
    // What it would have measured is missing from the whole result.
    const char *about = history_is_given_up(analysis->whole, invocation) ? ABOUT_FIGURES : NULL;
    if (invocation->progress->finished && problem)
        add_caveat(analysis, "machine", "%s was measured in full, but then: %s", machine, problem);
    else if (machine && !invocation->progress->finished)
        warn_about(analysis->warnings, about, "unfinished",
                   "%s has not finished%s%s%s. 'mitibench resume' goes on with it.", machine,
                   problem ? " (" : "", text_or(problem, ""), problem ? ")" : "");
    else if (!invocation->progress->finished)
        warn_about(analysis->warnings, about, "unfinished",
                   "The run of %s has not finished. 'mitibench resume' goes on with it.",
                   text_or(invocation->started, "unknown date"));
    // Each machine is in doubt by itself, though the report names them together.
    if (machine)
        doubts_add(analysis->doubts, own);
}

static void check_directions(Analysis *analysis) {
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    FOR_EACH (const Test, test, analysis->tests)
        if (test->better == BETTER_UNKNOWN && test->imported && counts_overall(test))
            g_ptr_array_add(titles, (char *)test->title);
    g_autofree char *names = text_name_some(titles, 3);
    if (titles->len > 0)
        add_caveat(analysis, "left-out",
                   "Nothing says whether more or less of %s is better, so there is no cost. Add "
                   "'--better lower' for times, or '--better higher' for rates. In a table, you "
                   "can also end the name with a unit such as (ms), or with (higher is better).",
                   names);
}

// A run without a date has no place among those that have one.
static void check_dates(Analysis *analysis, const Trend *trend) {
    guint dated = 0;
    FOR_EACH (const Run, run, trend->runs)
        dated += run_context(run).date != NULL;
    if (dated > 0 && dated < trend->runs->len)
        warn(analysis->warnings, "date",
             "Some samples have a date and others have none, so the dates do not give their "
             "order. Fill in the missing dates.");
}

// Cuts each kind of warning short, but always names a machine that is missing.
static void shorten(Analysis *analysis) {
    g_autoptr(Warnings) all = analysis->warnings;
    g_autoptr(Map) counts = map_new(NULL);
    analysis->warnings = records_new();
    FOR_EACH (const Warning, warning, all)
        if (map_add_to_count(counts, warning->code, !text_is(warning->code, "unfinished")) <=
            NAMES_SHOWN)
            g_ptr_array_add(analysis->warnings, record_ref(warning));
    FOR_EACH_ENTRY (code, counts)
        if (map_count(counts, code->key) > NAMES_SHOWN)
            add_caveat(analysis, code->key,
                       "There are %d more such warnings; --system shows a machine's.",
                       map_count(counts, code->key) - NAMES_SHOWN);
}

void caveats_find(Analysis *analysis) {
    const Result *result = analysis->result;
    g_autoptr(Map) shared = map_owning(g_ptr_array_unref);
    FOR_EACH (const Warning, warning, result->warnings)
        g_ptr_array_add(analysis->warnings, record_ref(warning));
    FOR_EACH (const CostEstimate, estimate, analysis->estimates)
        FOR_EACH (const char, warning, estimate->warnings) {
            g_autofree char *name = g_strdup_printf("%s on %s", estimate->test, estimate->system);
            shared_caveats_add(shared, ABOUT_FIGURES, "estimate", name, warning);
        }
    FOR_EACH (const Invocation, invocation, result->invocations)
        check_invocation(analysis, invocation, shared);
    FOR_EACH (const Run, run, result->runs) {
        if (run->config != run->asked_config && !analysis->context_of[run->index]->label)
            add_caveat(
                analysis, "not-pooled",
                "%s had other settings or another state than the earlier %s, so its samples are "
                "kept apart.",
                run->config, run->asked_config);
        if (run->emulated)
            add_caveat(
                analysis, "emulated",
                "These runs were emulated: their timings are the emulator's and say nothing about "
                "any hardware.");
        if (!run_state(run)->guest && (run->method == METHOD_GUEST || run->facts->is_virtual))
            add_caveat(
                analysis, "guest",
                "This was measured inside a virtual machine: its host's own mitigations were "
                "neither seen nor varied.");
        check_failures(analysis, run);
        check_off(analysis, run);
        check_cores(analysis, run);
    }
    check_namesakes(analysis);
    FOR_EACH (const Comparison, comparison, analysis->comparisons)
        caveats_of_comparison(analysis, comparison, shared);
    FOR_EACH (const ObservedCost, observed, analysis->observed)
        caveats_of_observed(analysis, observed, shared);
    check_windows(analysis);
    FOR_EACH (const Trend, trend, analysis->trends) {
        FOR_EACH (const Change, change, trend->changes)
            caveats_of_change(analysis, change, shared);
        check_dates(analysis, trend);
    }
    check_folders(analysis);
    doubts_add(analysis->doubts, analysis->warnings);
    shared_caveats_say(analysis, shared);
    FOR_EACH (const Run, run, analysis->whole->runs)
        if (run_is_step(run))
            check_step(analysis, run);
    FOR_EACH (const Attribution, attribution, analysis->attributions)
        check_shares(analysis, attribution);
    hint_at_repeats(analysis);
    check_directions(analysis);
    warnings_drop_repeats(analysis->warnings);
    if (analysis->is_brief)
        shorten(analysis);
}
