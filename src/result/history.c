#include "result/history.h"

#include "base/codec.h"
#include "result/merge.h"

static Label day_in(const char *text) {
    g_autofree char *day = text_find(text, "^(\\d{4}-\\d\\d-\\d\\d)");
    return label_printf("%s", text_or(day, ""));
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
    FOR_EACH (Run, run, result->runs)
        if (run_named_context(run)->date) {
            text_replace(&run->facts->date, g_strdup(run_named_context(run)->date));
            set_day(run, NULL);
        }
    Result *joined = result_new();
    result_merge(joined, result);
    return joined;
}
