#include "result/merge.h"

#include "base/list.h"
#include "base/warning.h"

#include <math.h>

static bool same_number(double left, double right) {
    return left == right || (isnan(left) && isnan(right));
}

static bool same_trial(const Trial *left, const Trial *right) {
    return left->round == right->round && left->status == right->status &&
           same_number(left->value, right->value) &&
           text_is(left->origin->boot, right->origin->boot);
}

static const Trial *trial_at(const Series *series, guint index) {
    return &series->trials[index];
}

static void copy_trial(Result *into, Series *series, const Trial *trial) {
    Trial copy = *trial;
    copy.origin =
        result_origin(into, trial->origin->invocation, trial->origin->boot, trial->origin->state);
    result_add_trial(into, series, &copy);
}

// The trials that are in no stated block, as a list for each invocation.
static GHashTable *loose_trials(const Series *series) {
    g_autofree bool *stated = g_new0(bool, series->trial_count + 1);
    for (const Stated *block = series->stated; block; block = block->next)
        for (guint i = 0; i < block->count; i++)
            stated[block->first + i] = true;
    GHashTable *lists =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < series->trial_count; i++) {
        if (stated[i])
            continue;
        char *invocation = (char *)text_or(trial_at(series, i)->origin->invocation, "");
        if (!g_hash_table_contains(lists, invocation))
            g_hash_table_insert(lists, invocation, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(lists, invocation), (Trial *)trial_at(series, i));
    }
    return lists;
}

// How many of the offered trials, from the first on, are held already: all of them, or those of
// an earlier copy of a run that went on. Equal values alone are no repetition.
static guint already_held(const GPtrArray *held, const GPtrArray *offered, bool may_have_grown) {
    for (guint start = 0; held && start < held->len; start++) {
        guint count = 0;
        while (count < offered->len && start + count < held->len &&
               same_trial(held->pdata[start + count], offered->pdata[count]))
            count++;
        if (count == offered->len || (may_have_grown && start == 0 && count == held->len))
            return count;
    }
    return 0;
}

// `grown` receives the invocations that brought something new.
static void merge_trials(Result *into, Series *series, const Series *from, GHashTable *grown) {
    g_autoptr(GHashTable) held = loose_trials(series);
    g_autoptr(GHashTable) offered = loose_trials(from);
    g_autofree bool *is_new = g_new0(bool, from->trial_count + 1);
    GHashTableIter each;
    g_hash_table_iter_init(&each, offered);
    for (void *key = NULL, *value = NULL; g_hash_table_iter_next(&each, &key, &value);) {
        const char *invocation = key;
        const GPtrArray *trials = value;
        guint first = already_held(g_hash_table_lookup(held, invocation), trials, *invocation);
        for (guint i = first; i < trials->len; i++)
            is_new[(const Trial *)trials->pdata[i] - trial_at(from, 0)] = true;
        if (first < trials->len)
            g_hash_table_add(grown, key);
    }
    for (guint i = 0; i < from->trial_count; i++)
        if (is_new[i])
            copy_trial(into, series, trial_at(from, i));
}

static bool holds_block(const Series *series, const Series *from, const Stated *block) {
    for (const Stated *held = series->stated; held; held = held->next) {
        bool same = same_number(held->mean, block->mean) && same_number(held->se, block->se) &&
                    held->n == block->n && held->count == block->count &&
                    text_is(held->text, block->text);
        for (guint i = 0; same && i < block->count; i++)
            same = same_trial(trial_at(series, held->first + i), trial_at(from, block->first + i));
        if (same)
            return true;
    }
    return false;
}

static void merge_blocks(Result *into, Series *series, const Series *from) {
    // Decided first, since one file may well hold two equal blocks.
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (Stated *block = from->stated; block; block = block->next)
        if (!holds_block(series, from, block))
            g_ptr_array_add(missing, block);
    FOR_EACH (const Stated, block, missing) {
        result_add_stated(into, series, block)->first = series->trial_count;
        for (guint i = 0; i < block->count; i++)
            copy_trial(into, series, trial_at(from, block->first + i));
    }
}

static void merge_invocation(Result *into, const Invocation *from, bool grown) {
    FOR_EACH (Invocation, held, into->invocations) {
        if (!text_is(held->id, from->id))
            continue;
        warn_all(held->warnings, from->warnings);
        if (grown || invocation_is_finished(from)) {
            json_decref(held->progress);
            held->progress = json_incref(from->progress);
        }
        return;
    }
    result_add_invocation(into, from);
}

static const char *join_notes(Result *into, const char *held, const char *more) {
    if (!more || text_has(held, more))
        return held;
    g_autofree char *both = held ? g_strjoin("\n", held, more, NULL) : NULL;
    return result_text(into, both ? both : more);
}

static Run *merge_run(Result *into, const Result *from, const Run *run) {
    Run *merged = result_run(into, run);
    merged->reference |= run->reference || text_is(run->config, from->baseline);
    json_put_text(
        merged->facts, "notes",
        join_notes(into, json_text_at(merged->facts, "notes"), json_text_at(run->facts, "notes")));
    return merged;
}

void result_merge(Result *into, const Result *from) {
    into->title = into->title ? into->title : result_text(into, from->title);
    into->notes = join_notes(into, into->notes, from->notes);
    if (into->runs->len == 0)
        into->baseline = result_text(into, from->baseline);
    json_object_update_missing(into->source, from->source);
    warn_all(into->warnings, from->warnings);
    cost_estimates_merge(into->estimates, from->estimates);

    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    FOR_EACH (const Run, run, from->runs)
        g_ptr_array_add(runs, merge_run(into, from, run));
    g_autoptr(GHashTable) grown = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const Test, test, from->tests)
        FOR_EACH (const Run, run, from->runs) {
            const Series *offered = test_series(test, run);
            if (!offered)
                continue;
            const Run *target = runs->pdata[run->index];
            Test *merged = result_test(into, test, target, offered->version);
            Series *series = result_series(into, merged, target, offered->version);
            merge_trials(into, series, offered, grown);
            merge_blocks(into, series, offered);
            g_autoptr(json_t) details = offered->details ? series_details(offered) : NULL;
            result_add_details(into, series, details);
        }
    FOR_EACH (const Invocation, invocation, from->invocations)
        merge_invocation(into, invocation, g_hash_table_contains(grown, invocation->id));
}
