// Which runs and tests may pool, and names for those that may not.
#include "base/list.h"
#include "machine/state.h"
#include "result/result.h"
#include "result/slug.h"

static bool is_taken(const Result *result, const char *system, const char *config) {
    FOR_EACH (const Run, run, result->runs)
        if (text_is(run->system, system) && (!config || text_is(run->config, config)))
            return true;
    return false;
}

// Numbers the config, or without one the system, until the name is free.
static const char *free_name(Result *result, const char *system, const char *config) {
    const char *asked = config ? config : system;
    const char *name = asked;
    for (int number = 2; is_taken(result, config ? system : name, config ? name : NULL); number++) {
        g_autofree char *numbered = g_strdup_printf("%s (%d)", asked, number);
        name = result_text(result, numbered);
    }
    return name;
}

static const json_t *kernel_of(const Run *run) {
    return json_object_get(json_object_get(run->facts, "software"), "Kernel");
}

static bool states_match(const Run *run, const Run *other) {
    if (run->emulated != other->emulated)
        return false;
    if (run->method)
        return !run->state || !other->state || state_same_run(run->state, other->state);
    // An import that lacks a state will never get one.
    return state_same(run->state, other->state) && json_same(kernel_of(run), kernel_of(other));
}

Run *result_run(Result *result, const Run *pattern) {
    Run named = *pattern;
    named.asked_system = text_or(pattern->asked_system, pattern->system);
    named.asked_config = text_or(pattern->asked_config, pattern->config);
    named.system = NULL;
    FOR_EACH (Run, run, result->runs) {
        if (!text_is(run->asked_system, named.asked_system) ||
            !text_is(run->machine, named.machine))
            continue;
        named.system = run->system;
        if (!text_is(run->asked_config, named.asked_config) ||
            !json_same(run->settings, named.settings) || !states_match(run, &named))
            continue;
        // A boot that failed has no state yet. Of states that differ by workload, the one that
        // shows the most stands for the run.
        if (!run->state || json_object_size(named.state) > json_object_size(run->state)) {
            json_decref(run->state);
            run->state = json_incref(named.state);
        }
        return run;
    }
    if (!named.system)
        named.system = free_name(result, named.asked_system, NULL);
    named.config = free_name(result, named.system, named.asked_config);
    return result_add_run(result, &named);
}

// Editors put typographic spaces, dashes and quotes in place of what was typed.
static gunichar as_typed(gunichar character) {
    if (g_unichar_isspace(character))
        return ' ';
    if (g_unichar_type(character) == G_UNICODE_DASH_PUNCTUATION)
        return '-';
    if (character >= 0x2018 && character <= 0x201f)
        return character < 0x201c ? '\'' : '"';
    return g_unichar_tolower(character);
}

static bool same_wording(const char *left, const char *right) {
    left = text_or(left, "");
    right = text_or(right, "");
    for (; *left && *right; left = g_utf8_next_char(left), right = g_utf8_next_char(right))
        if (as_typed(g_utf8_get_char(left)) != as_typed(g_utf8_get_char(right)))
            return false;
    return *left == *right;
}

// The last part of a profile's version does not change what it measures.
static bool same_profile(const char *left, const char *right) {
    const char *dot = left && right ? strrchr(left, '.') : NULL;
    return dot ? strncmp(left, right, (size_t)(dot - left) + 1) == 0 : text_is(left, right);
}

static bool same_import(const Test *test, const Test *pattern) {
    return same_wording(test->title, pattern->title) &&
           same_wording(test->description, pattern->description) &&
           text_is(test->version, pattern->version) && text_is(test->unit, pattern->unit) &&
           text_is(test->display, pattern->display) &&
           same_profile(test->profile, pattern->profile);
}

static bool has_id(const GPtrArray *tests, const char *id) {
    FOR_EACH (const Test, test, tests)
        if (text_is(test->id, id))
            return true;
    return false;
}

static char *free_id(const GPtrArray *namesakes, const Test *pattern) {
    char *id = g_strdup(pattern->asked_id);
    if (pattern->imported && namesakes->len > 0 &&
        !text_is(((const Test *)namesakes->pdata[0])->unit, pattern->unit)) {
        g_autofree char *metric = slug_of(pattern->unit);
        g_free(id);
        id = g_strdup_printf("%s:%s", pattern->asked_id, metric);
    }
    for (guint number = namesakes->len + 1; has_id(namesakes, id); number++) {
        g_free(id);
        id = g_strdup_printf("%s~%u", pattern->asked_id, number);
    }
    return id;
}

Test *result_test(Result *result, const Test *pattern, const Run *run, const char *version) {
    Test named = *pattern;
    named.asked_id = result_text(result, text_or(pattern->asked_id, pattern->id));
    const char *arguments = result_text(result, pattern->arguments);
    const GPtrArray *namesakes = result_namesakes(result, named.asked_id);
    FOR_EACH (Test, test, namesakes) {
        const Series *series = test_series(test, run);
        if (test->arguments != arguments || test->better != pattern->better ||
            (test->imported && pattern->imported && !same_import(test, pattern)) ||
            (test->unit && pattern->unit && !text_is(test->unit, pattern->unit)) ||
            // A workload that was skipped has told no version.
            (series && series->version && version && !text_is(series->version, version)))
            continue;
        if (!test->unit)
            test->unit = result_text(result, pattern->unit);
        return test;
    }
    g_autofree char *id = free_id(namesakes, &named);
    named.id = id;
    return result_add_test(result, &named);
}
