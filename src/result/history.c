#include "result/history.h"

#include "base/codec.h"
#include "result/merge.h"

// The CSV export asks for each of its rows, so the pattern is compiled once.
static Label day_in(const char *text) {
    static GRegex *day;
    if (!day)
        day = g_regex_new("^\\d{4}-\\d\\d-\\d\\d", G_REGEX_RAW, 0, NULL);
    return label_printf("%.10s", text && g_regex_match(day, text, 0, NULL) ? text : "");
}

bool history_invocation_has_day(const char *id) {
    return id && strspn(id, G_CSET_DIGITS) == strlen("20260131") && id[strlen("20260131")] == 'T';
}

// The user's own calendar comes before the id's, which is in UTC.
Label history_day_of(const Result *result, const char *id) {
    FOR_EACH (const Invocation, invocation, id ? result->invocations : NULL)
        if (g_str_has_prefix(id, invocation->id) && !g_ascii_isalnum(id[strlen(invocation->id)]))
            return day_in(invocation->started);
    return history_invocation_has_day(id) ? label_printf("%.4s-%.2s-%.2s", id, id + 4, id + 6)
                                          : (Label){""};
}

Label history_first_day(const Result *result, const Run *run) {
    if (run_named_context(run)->date)
        return label_printf("%s", run_named_context(run)->date);
    Label first = day_in(run->facts->date);
    g_autoptr(Texts) invocations = run_invocations(result, run, false);
    FOR_EACH (const char, id, invocations) {
        Label day = history_day_of(result, id);
        if (*day.text && (!*first.text || strcmp(day.text, first.text) < 0))
            first = day;
    }
    return first;
}

// What follows a slash is a stage of the same invocation.
char *history_latest_invocation(const Result *result, const Run *run) {
    g_autoptr(Texts) ids = run_invocations(result, run, false);
    const char *latest = NULL;
    FOR_EACH (const char, id, ids)
        if ((run->method || history_invocation_has_day(id)) && g_strcmp0(id, latest) > 0)
            latest = id;
    return latest ? g_strndup(latest, strcspn(latest, "/")) : NULL;
}

TextMap *history_newest_by_system(const Result *result) {
    TextMap *newest = text_map_new();
    FOR_EACH (const Run, run, result->runs) {
        g_autofree char *latest = history_latest_invocation(result, run);
        if (g_strcmp0(latest, map_get(newest, run->system)) > 0)
            text_map_set(newest, run->system, latest);
    }
    return newest;
}

static void keep_trials_of(Series *series, const char *invocation) {
    guint kept = 0;
    for (guint i = 0; i < series->trial_count; i++)
        if (g_str_has_prefix(text_or(series->trials[i].origin->invocation, ""), invocation))
            series->trials[kept++] = series->trials[i];
    series->trial_count = kept > 0 ? kept : series->trial_count;
}

void history_keep_newest(Result *result) {
    g_autoptr(TextMap) newest = history_newest_by_system(result);
    g_autoptr(Map) runs_of = map_owning(g_ptr_array_unref);
    FOR_EACH (const Run, run, result->runs) {
        g_autofree char *latest = history_latest_invocation(result, run);
        if (latest && text_is(latest, map_get(newest, run->system)))
            map_group(runs_of, latest, run);
    }
    FOR_EACH_ENTRY (invocation, runs_of) {
        const GPtrArray *runs = invocation->value;
        FOR_EACH (const Run, run, runs->len > 1 ? runs : NULL)
            FOR_EACH (const Test, test, result->tests)
                if (test_series(test, run) && !test_series(test, run)->stated)
                    keep_trials_of(test_series(test, run), invocation->key);
    }
}

static void set_day(Run *run, const char *day) {
    const NamedContext *named = run_named_context(run);
    g_autoptr(NamedContext) context = named_context_new(named->kernel, named->microcode, day);
    g_autoptr(Settings) settings = record_copy(run->settings);
    record_assign(&settings->context, context);
    record_assign(&run->settings, settings);
}

static const Run *run_on_day(Result *result, const Run *run, const char *day, Map *by_day) {
    Run *dated = map_get(by_day, day);
    if (!dated) {
        dated = map_set(by_day, day, result_add_run(result, run))->value;
        set_day(dated, day);
    }
    return dated;
}

static void move_later_trials(Result *result, Test *test, const Run *run, Map *by_day) {
    Series *series = test_series(test, run);
    if (!series || series->stated || series->trial_count == 0)
        return;
    guint kept = 0;
    const char *invocation = NULL;
    const Run *target = run;
    for (guint i = 0; i < series->trial_count; i++) {
        const Trial *trial = &series->trials[i];
        if (trial->origin->invocation != invocation) {
            invocation = trial->origin->invocation;
            Label day = history_day_of(result, invocation);
            target = *day.text ? run_on_day(result, run, day.text, by_day) : run;
        }
        if (target == run) {
            series->trials[kept++] = *trial;
            continue;
        }
        Series *moved = result_series(result, test, target, series->version);
        moved->details = series->details;
        result_add_trial(result, moved, trial);
    }
    series->trial_count = kept;
    if (kept > 0)
        return;
    g_free(series->trials);
    g_clear_pointer(&test->series->pdata[run->index], g_free);
}

void history_split_days(Result *result) {
    for (guint i = 0, runs = result->runs->len; i < runs; i++) {
        Run *run = result->runs->pdata[i];
        Label first = history_first_day(result, run);
        if (!*first.text || run_named_context(run)->date)
            continue;
        g_autoptr(Map) by_day = map_new(NULL);
        map_set(by_day, first.text, run);
        set_day(run, first.text);
        FOR_EACH (Test, test, result->tests)
            move_later_trials(result, test, run, by_day);
    }
    result_forget_names(result);
}

Result *history_join_days(Result *result) {
    g_autoptr(GPtrArray) dated = g_ptr_array_new();
    FOR_EACH (Run, run, result->runs)
        if (run_named_context(run)->date) {
            text_replace(&run->facts->date, g_strdup(run_named_context(run)->date));
            set_day(run, NULL);
            g_ptr_array_add(dated, run);
        }
    if (dated->len == 0)
        return result;
    Result *joined = result_new();
    result_merge(joined, result);
    FOR_EACH (const Run, run, dated) {
        Facts *facts = result_run(joined, run)->facts;
        if (g_strcmp0(run->facts->date, facts->date) < 0)
            text_replace(&facts->date, g_strdup(run->facts->date));
    }
    result_free(result);
    return joined;
}
