#include "result/edit.h"

#include "result/cost_estimate.h"

static GPtrArray *or_refuse(GPtrArray *found, const char *lead, const char *name,
                            const GPtrArray *names, GError **error) {
    if (found->len == 0 && !result_refuse_name(lead, name, names, error))
        g_clear_pointer(&found, g_ptr_array_unref);
    return found;
}

static GPtrArray *find_runs(const Result *result, const char *name, bool by_system,
                            GError **error) {
    GPtrArray *found = g_ptr_array_new();
    g_autoptr(Texts) names = texts_new();
    FOR_EACH (Run, run, result->runs) {
        char *full = g_strdup_printf("%s: %s", run->system, run->config);
        g_autofree char *in_sweep =
            g_strjoin(" on ", run->config, run_named_context(run)->kernel, NULL);
        g_ptr_array_add(names, full);
        if (by_system ? text_is(run->system, name)
                      : text_is(run->config, name) || text_is(full, name) ||
                            text_is(in_sweep, name) || text_is(run->facts->identifier, name))
            g_ptr_array_add(found, run);
    }
    return or_refuse(found, by_system ? "there is no system" : "there is no run", name, names,
                     error);
}

static GPtrArray *find_tests(const Result *result, const char *name, GError **error) {
    GPtrArray *found = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Test, test, result->tests) {
        g_ptr_array_add(names, (char *)test->id);
        if (text_is(test->id, name)) {
            g_ptr_array_set_size(found, 0);
            g_ptr_array_add(found, test);
            break;
        }
        if (text_is(test->title, name))
            g_ptr_array_add(found, test);
    }
    return or_refuse(found, "there is no test", name, names, error);
}

static void forget_id(Result *result, Test *test) {
    result_forget_names(result);
    g_ptr_array_remove(result_namesakes(result, test->asked_id), test);
}

static void drop_tests(Result *result, const GPtrArray *tests) {
    FOR_EACH (Test, test, tests) {
        forget_id(result, test);
        g_ptr_array_remove(result->tests, test);
    }
    guint index = 0;
    FOR_EACH (Test, test, result->tests)
        test->index = index++;
}

static void drop_run(Result *result, const Run *dropped) {
    guint index = dropped->index;
    result_forget_names(result);
    FOR_EACH (Test, test, result->tests)
        if (index < test->series->len)
            g_ptr_array_remove_index(test->series, index);
    g_ptr_array_remove_index(result->runs, index);
    FOR_EACH (Run, run, result->runs)
        run->index -= run->index > index;
}

// A run's variables are also in the plan that made it. Without them that plan cannot go on.
static void forget_settings(const Result *result, const Run *run) {
    g_autofree char *prefix = g_strconcat(run->asked_config, ":", NULL);
    g_autoptr(Texts) ids = run_invocations(result, run, false);
    FOR_EACH (Invocation, invocation, result->invocations) {
        if (!texts_have(ids, text_or(invocation->progress->origin, invocation->id)))
            continue;
        Texts *arguments = invocation->options->configs;
        for (guint i = arguments->len; i-- > 0;)
            if (text_has(arguments->pdata[i], "="))
                g_ptr_array_remove_index(arguments, i);
        for (guint i = invocation->warnings->len; i-- > 0;)
            if (text_has(((const Warning *)invocation->warnings->pdata[i])->text, prefix))
                g_ptr_array_remove_index(invocation->warnings, i);
        map_free(invocation->progress->cursor.boots.configs);
        invocation->progress->cursor.boots.configs = map_new(record_unref);
        invocation->progress->finished = true;
    }
}

bool result_remove_run(Result *result, const char *name, GError **error) {
    g_autoptr(GPtrArray) runs = find_runs(result, name, false, error);
    FOR_EACH (const Run, run, runs) {
        forget_settings(result, run);
        drop_run(result, run);
    }
    result_drop_unused_origins(result);
    g_autoptr(GPtrArray) emptied = g_ptr_array_new();
    FOR_EACH (Test, test, result->tests) {
        bool used = false;
        FOR_EACH (const Run, run, result->runs)
            used |= test_series(test, run) != NULL;
        if (!used)
            g_ptr_array_add(emptied, test);
    }
    drop_tests(result, emptied);
    return runs != NULL;
}

bool result_remove_test(Result *result, const char *name, GError **error) {
    guint estimates = result->estimates->len;
    for (guint i = estimates; i-- > 0;)
        if (text_is(((const CostEstimate *)result->estimates->pdata[i])->test, name))
            g_ptr_array_remove_index(result->estimates, i);
    bool had_estimate = result->estimates->len < estimates;
    g_autoptr(GPtrArray) tests = find_tests(result, name, had_estimate ? NULL : error);
    drop_tests(result, tests);
    return tests || had_estimate;
}

// Returns whether the text had that name.
static bool rename_text(char **text, const char *name, const char *new_name) {
    if (!text_is(*text, name))
        return false;
    g_free(*text);
    *text = g_utf8_make_valid(new_name, -1);
    return true;
}

static bool name_run(Result *result, Run *run, const char *system, const char *config,
                     GError **error) {
    FOR_EACH (const Run, other, result->runs)
        if (other != run && text_is(other->system, system) && text_is(other->config, config) &&
            settings_share_context(other->settings, run->settings))
            return refuse(error,
                          "there is a run '%s: %s' already. Choose another name, or join boots of "
                          "one config with 'mitibench merge --repeats'.",
                          system, config);
    result_forget_names(result);
    run->system = run->asked_system = result_text(result, system);
    run->config = run->asked_config = result_text(result, config);
    g_clear_pointer(&run->facts->identifier, g_free);
    return true;
}

bool result_rename_run(Result *result, const char *name, const char *config, GError **error) {
    g_autoptr(GPtrArray) runs = find_runs(result, name, false, error);
    FOR_EACH (Run, run, runs) {
        run->reference |= run->config == result->baseline;
        if (!name_run(result, run, run->system, config, error))
            return false;
    }
    if (text_is(result->baseline, name))
        result->baseline = result_text(result, config);
    return runs != NULL;
}

bool result_rename_system(Result *result, const char *name, const char *system, GError **error) {
    bool had_estimate = false;
    FOR_EACH (CostEstimate, estimate, result->estimates)
        had_estimate |= rename_text(&estimate->system, name, system);
    g_autoptr(GPtrArray) runs = find_runs(result, name, true, had_estimate ? NULL : error);
    FOR_EACH (Run, run, runs)
        if (!name_run(result, run, system, run->config, error))
            return false;
    return runs || had_estimate;
}

bool result_rename_test(Result *result, const char *name, const char *id, GError **error) {
    bool had_estimate = false;
    FOR_EACH (CostEstimate, estimate, result->estimates)
        had_estimate |= rename_text(&estimate->test, name, id);
    g_autoptr(GPtrArray) tests = find_tests(result, name, had_estimate ? NULL : error);
    if (!tests)
        return had_estimate;
    Test *test = tests->pdata[0];
    if (tests->len > 1)
        return refuse(error, "%u tests have the title '%s'. Name one by its id, such as %s.",
                      tests->len, name, test->id);
    FOR_EACH (const Test, other, result->tests)
        if (other != test && (text_is(other->id, id) || text_is(other->asked_id, id)))
            return refuse(error, "there is a test '%s' already. Choose another name.", id);
    forget_id(result, test);
    test->id = test->asked_id = result_text(result, id);
    if (test->imported)
        test->title = test->id;
    g_ptr_array_add(result_namesakes(result, test->id), test);
    return true;
}
