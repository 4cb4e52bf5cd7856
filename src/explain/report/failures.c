#include "explain/report/failures.h"

#include "explain/report/trial_output.h"

enum { CAUSES_SHOWN = 8, TESTS_NAMED = 4 };

typedef struct {
    const Trial *example;
    GPtrArray *tests;
    guint count, most; // in the last of those tests, and in any
} Cause;

static void cause_free(Cause *cause) {
    g_ptr_array_unref(cause->tests);
    g_free(cause);
}

// One exit status can stand for many causes, so the telling line counts too, less its numbers.
static char *key_of(const TrialDetail *detail) {
    g_autoptr(Texts) lines = trial_output_lines(detail->log);
    GString *key = g_string_new(detail->reason);
    for (const char *at = trial_output_telling_line(lines); *at; at++)
        if (!g_ascii_isdigit(*at))
            g_string_append_c(key, *at);
    return g_string_free(key, false);
}

static void count_trial(Map *causes, const Test *test, const Trial *trial) {
    g_autofree char *key = key_of(trial->detail);
    Cause *cause = map_get(causes, key);
    if (!cause)
        cause = map_set(causes, key, NEW(Cause, trial, .tests = g_ptr_array_new()))->value;
    if (cause->tests->len == 0 || cause->tests->pdata[cause->tests->len - 1] != test) {
        g_ptr_array_add(cause->tests, (Test *)test);
        cause->count = 0;
    }
    cause->count++;
    cause->most = MAX(cause->most, cause->count);
}

static Map *causes_in(const Analysis *analysis, const Run *run) {
    Map *causes = map_owning(cause_free);
    FOR_EACH (const Test, test, analysis->tests) {
        const Score *score = analysis_score(analysis, test, run);
        const Series *series = score->failure ? test_series(test, run) : NULL;
        for (guint i = 0; series && i < series->trial_count; i++) {
            const Trial *trial = &series->trials[i];
            // A skip is reported only for a test that neither ran nor failed.
            bool is_news = trial->status != STATUS_SKIPPED || score->status == STATUS_SKIPPED;
            if (trial->status != STATUS_OK && trial->detail && is_news)
                count_trial(causes, test, trial);
        }
    }
    return causes;
}

static char *describe(const char *run, const Cause *cause) {
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    FOR_EACH (const Test, test, cause->tests)
        g_ptr_array_add(ids, (char *)test->id);
    g_autofree char *tests = text_name_some(ids, TESTS_NAMED);
    const char *reason = text_or(cause->example->detail->reason, "no reason was recorded");
    if (cause->example->status == STATUS_SKIPPED)
        return g_strdup_printf("%s skipped %s: %s.", run, tests, reason);
    bool is_most = cause->tests->len > 1 && cause->most > 1;
    return g_strdup_printf("%s failed on %s: %s (%s%u trial%s%s).", run, tests, reason,
                           is_most ? "up to " : "", cause->most, text_plural(cause->most),
                           cause->tests->len > 1 ? " each" : "");
}

static void add_failure(Document *report, const char *run, const Cause *cause) {
    g_autoptr(Texts) lines = trial_output_lines(cause->example->detail->log);
    g_autoptr(Texts) excerpt = trial_output_excerpt(lines);
    document_put(report,
                 (Passage){PASSAGE_FAILURE, describe(run, cause), .lines = texts_to_strv(excerpt),
                           .folded = texts_equal(excerpt, lines) ? NULL : texts_to_strv(lines),
                           .tests = g_ptr_array_ref(cause->tests)});
}

// The answer gives the reason where a config was skipped altogether.
static bool is_told(const Document *report, const Analysis *analysis, const Run *run,
                    const Cause *cause) {
    const char *reason = cause->example->detail->reason;
    if (!analysis->is_short || analysis->systems > 1 || !reason ||
        cause->tests->len < analysis->tests->len)
        return false;
    g_autofree char *told = g_strdup_printf("%s was skipped because %s", run->config, reason);
    FOR_EACH (const Passage, passage, report)
        if (text_has(passage->text, told))
            return true;
    return false;
}

void failures_add(Document *report, const Analysis *analysis) {
    FOR_EACH (const Run, run, analysis->result->runs) {
        g_autoptr(Map) causes = causes_in(analysis, run);
        g_autofree char *name = analysis_run_name(analysis, run);
        // Each of many workloads may lack something else, and all of that is worth telling.
        guint shown = MIN(map_size(causes), CAUSES_SHOWN + analysis->tests->len);
        for (guint i = 0; i < shown; i++) {
            const Cause *cause = ((const MapEntry *)causes->entries->pdata[i])->value;
            if (!is_told(report, analysis, run, cause))
                add_failure(report, name, cause);
        }
        if (shown < map_size(causes))
            document_add(report, PASSAGE_FAILURE,
                         "%s failed in %u more ways, which the CSV report lists.", name,
                         map_size(causes) - shown);
    }
}
