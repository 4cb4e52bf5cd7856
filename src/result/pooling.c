// Which runs and tests may pool, and names for those that may not. identity.c does the same for
// samples.
#include "base/codec.h"
#include "result/test_names.h"

// Beyond so many units for one test, no conversion is looked for.
enum { MOST_UNITS_TRIED = 16 };

// Runs and tests, listed under each of the keys that they are looked up by.
typedef struct Directory {
    Map *lists;
    guint runs, tests; // how many have been entered
} Directory;

// The key is freed here. NULL when nothing is listed under it.
static GPtrArray *listed(const Directory *directory, char *key) {
    GPtrArray *list = map_get(directory->lists, key);
    g_free(key);
    return list;
}

static void enter(Directory *directory, char *key, void *item) {
    map_group(directory->lists, key, item);
    g_free(key);
}

// The lengths keep apart parts that would read the same when joined.
static char *key_of(char kind, const char *first, const char *second, const char *third) {
    GString *key = g_string_append_c(g_string_sized_new(64), kind);
    const char *const parts[] = {first, second, third};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            g_string_append_printf(key, "%s\n%zu", parts[i], strlen(parts[i]));
        else
            g_string_append_c(key, '-');
    return g_string_free(key, false);
}

// A config's name is taken only within its named context. Without a config, the key of the system's
// name.
static char *name_key(const Run *run, const char *system, const char *config) {
    const NamedContext *named = run_named_context(run);
    g_autofree char *context = key_of('c', named->kernel, named->microcode, named->date);
    return key_of('n', system, config, config ? context : NULL);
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

// What two imported tests must share, but for their unit.
static char *import_key(const Test *test) {
    g_autoptr(GString) wording = g_string_new("");
    const char *const texts[] = {test->title, test->description};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *valid = g_utf8_make_valid(text_or(texts[i], ""), -1);
        for (const char *at = valid; *at; at = g_utf8_next_char(at))
            g_string_append_unichar(wording, as_typed(g_utf8_get_char(at)));
        g_string_append_c(wording, '\n');
    }
    // The last part of a profile's version does not change what it measures.
    const char *profile = text_or(test->phoronix.profile, "");
    const char *dot = strrchr(profile, '.');
    g_string_append_len(wording, profile, dot ? dot - profile : -1);
    g_autofree char *look = key_of('l', wording->str, test->version, test->phoronix.display);
    return key_of('i', test->asked_id, test->arguments, look);
}

static void enter_test(Directory *directory, Test *test) {
    enter(directory, key_of('d', test->id, NULL, NULL), test);
    enter(directory, key_of('a', test->asked_id, test->arguments, NULL), test);
    if (!test->imported) {
        enter(directory, key_of('o', test->asked_id, test->arguments, NULL), test);
        return;
    }
    char *likeness = import_key(test);
    enter(directory, key_of('u', likeness, test->unit, NULL), test);
    enter(directory, likeness, test);
}

static const Directory *directory_of(Result *result) {
    if (!result->directory)
        result->directory = NEW(Directory, .lists = map_owning(g_ptr_array_unref));
    Directory *directory = result->directory;
    while (directory->runs < result->runs->len) {
        Run *run = result->runs->pdata[directory->runs++];
        enter(directory, name_key(run, run->system, NULL), run);
        enter(directory, name_key(run, run->system, run->config), run);
        enter(directory, key_of('m', run->asked_system, run->machine, NULL), run);
        enter(directory, key_of('m', run->asked_system, run->machine, run->asked_config), run);
    }
    while (directory->tests < result->tests->len)
        enter_test(directory, result->tests->pdata[directory->tests++]);
    return directory;
}

void result_forget_names(Result *result) {
    if (result->directory)
        map_free(result->directory->lists);
    g_clear_pointer(&result->directory, g_free);
}

// Numbers the config, or without one the system, until the name is free.
static const char *free_name(Result *result, const Run *run, const char *system,
                             const char *config) {
    const Directory *directory = directory_of(result);
    const char *asked = config ? config : system;
    const char *name = asked;
    for (int number = 2;
         listed(directory, name_key(run, config ? system : name, config ? name : NULL)); number++) {
        g_autofree char *numbered = g_strdup_printf("%s (%d)", asked, number);
        name = result_text(result, numbered);
    }
    return name;
}

static const char *kernel_of(const Run *run) {
    return run->facts ? map_get(run->facts->software, "Kernel") : NULL;
}

static bool states_match(const Run *run, const Run *other) {
    if (run->emulated != other->emulated)
        return false;
    if (run->method)
        return !run->state || !other->state || state_same_run(run->state, other->state);
    // An import that lacks a state will never get one.
    return state_same(run->state, other->state) && text_is(kernel_of(run), kernel_of(other));
}

Run *result_run(Result *result, const Run *pattern) {
    Run named = *pattern;
    named.asked_system = result_text(result, text_or(pattern->asked_system, pattern->system));
    named.asked_config = result_text(result, text_or(pattern->asked_config, pattern->config));
    named.machine = result_text(result, pattern->machine);
    const Directory *directory = directory_of(result);
    const GPtrArray *namesakes =
        listed(directory, key_of('m', named.asked_system, named.machine, named.asked_config));
    FOR_EACH (Run, run, namesakes) {
        if (!codec_equal(&settings_codec, run->settings,
                         named.settings ? named.settings : &(Settings){0}) ||
            !states_match(run, &named))
            continue;
        // A boot that failed has no state yet. Of states that differ by workload, the one that
        // shows the most stands for the run.
        if (record_count_set(named.state) > record_count_set(run->state) || !run->state)
            record_assign(&run->state, named.state);
        return run;
    }
    const GPtrArray *neighbours =
        listed(directory, key_of('m', named.asked_system, named.machine, NULL));
    named.system = neighbours ? ((const Run *)neighbours->pdata[neighbours->len - 1])->system
                              : free_name(result, &named, named.asked_system, NULL);
    named.config = free_name(result, &named, named.system, named.asked_config);
    return result_add_run(result, &named);
}

static char *free_id(Result *result, const Test *pattern) {
    const GPtrArray *namesakes = result_namesakes(result, pattern->asked_id);
    char *id = g_strdup(pattern->asked_id);
    if (pattern->imported && namesakes->len > 0 &&
        !text_is(((const Test *)namesakes->pdata[0])->unit, pattern->unit)) {
        g_autofree char *metric = slug_of(pattern->unit);
        g_free(id);
        id = g_strdup_printf("%s:%s", pattern->asked_id, metric);
    }
    for (guint number = MAX(namesakes->len + 1, 2);
         listed(directory_of(result), key_of('d', id, NULL, NULL)); number++) {
        g_free(id);
        id = g_strdup_printf("%s~%u", pattern->asked_id, number);
    }
    return id;
}

// With the result's own texts, which are valid UTF-8 and can be compared as pointers.
static Test as_stored(Result *result, const Test *pattern) {
    Test named = *pattern;
    named.asked_id = result_text(result, text_or(pattern->asked_id, pattern->id));
    named.arguments = result_text(result, pattern->arguments);
    named.version = result_text(result, pattern->version);
    named.unit = result_text(result, pattern->unit);
    return named;
}

static Test *first_to_pool(const GPtrArray *tests, const Test *pattern, const Run *run,
                           const char *version) {
    FOR_EACH (Test, test, tests) {
        const Series *series = test_series(test, run);
        if (test->better == pattern->better &&
            (!test->unit || !pattern->unit || test->unit == pattern->unit) &&
            // A workload that was skipped has told no version.
            (!series || !series->version || !version || text_is(series->version, version)))
            return test;
    }
    return NULL;
}

Test *result_test(Result *result, const Test *pattern, const Run *run, const char *version) {
    Test named = as_stored(result, pattern);
    const Directory *directory = directory_of(result);
    g_autofree char *likeness = named.imported ? import_key(&named) : NULL;
    Test *test = likeness
                     ? first_to_pool(listed(directory, key_of('u', likeness, named.unit, NULL)),
                                     &named, run, version)
                     : NULL;
    // One of our own tests has no wording to compare, so it pools with imports by its id alone.
    if (!test)
        test = first_to_pool(
            listed(directory, key_of(likeness ? 'o' : 'a', named.asked_id, named.arguments, NULL)),
            &named, run, version);
    if (test && !test->unit)
        test->unit = named.unit;
    if (test && named.category)
        test->category = result_text(result, named.category);
    if (test)
        return test;
    g_autofree char *id = free_id(result, &named);
    named.id = id;
    return result_add_test(result, &named);
}

// A profile may give one result in two units, as two tests.
double result_adopt_unit(Result *result, Test *pattern) {
    if (!pattern->imported || pattern->phoronix.profile || pattern->phoronix.display)
        return 1;
    Test named = as_stored(result, pattern);
    const GPtrArray *alike = listed(directory_of(result), import_key(&named));
    for (guint i = 0; alike && i < MIN(alike->len, MOST_UNITS_TRIED); i++) {
        const Test *test = alike->pdata[i];
        double factor = 1;
        if (test->better == named.better &&
            unit_convert(named.unit, test->unit, &factor) == UNITS_CONVERT) {
            pattern->unit = test->unit;
            return factor;
        }
    }
    return 1;
}
