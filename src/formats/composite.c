// The Phoronix Test Suite's composite.xml, from records to a result.
#include "base/error.h"
#include "base/list.h"
#include "base/numbers.h"
#include "base/warning.h"
#include "formats/composite_system.h"
#include "machine/state.h"
#include "result/slug.h"

#include <math.h>
#include <string.h>

typedef struct {
    Result *result;
    const Origin *origin;
    GHashTable *runs; // by identifier, each a list: the suite's own merge repeats names
    bool has_profiles;
} Import;

static Run *add_run(Import *import, const char *identifier) {
    Run *run = result_add_run(import->result, &(Run){.config = identifier});
    if (!g_hash_table_contains(import->runs, run->config))
        g_hash_table_insert(import->runs, (char *)run->config, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(import->runs, run->config), run);
    return run;
}

static bool is_same_system(const Run *left, const Run *right) {
    return state_same(left->state, right->state) &&
           json_same(json_object_get(left->facts, "software"),
                     json_object_get(right->facts, "software")) &&
           json_same(json_object_get(left->facts, "hardware"),
                     json_object_get(right->facts, "hardware"));
}

static bool read_system(Import *import, const Record *system, GError **error) {
    const char *identifier = system->fields[FIELD_IDENTIFIER];
    if (!identifier)
        return refuse(error, "%d: this System has no Identifier. Give it one.", system->line);
    Run described = {0};
    if (!system_describe(system, &described, error))
        return false;
    const GPtrArray *namesakes = g_hash_table_lookup(import->runs, identifier);
    Run *first = namesakes ? namesakes->pdata[0] : NULL;
    if (first && first->facts && namesakes->len == 1 && is_same_system(first, &described)) {
        json_decref(described.facts);
        json_decref(described.state);
        return true;
    }
    if (first && first->facts) {
        warn(import->result->warnings, "not-pooled",
             "Different systems are named '%s' in one file. Their entries were taken in the order "
             "of the systems, which may be wrong for a test that only some of them ran.",
             identifier);
    }
    Run *run = first && !first->facts ? first : add_run(import, identifier);
    run->facts = described.facts;
    run->state = described.state;
    run->emulated = described.emulated;
    run->reference = described.reference;
    return true;
}

static Run *run_of_entry(Import *import, const Record *entries, guint position) {
    const char *identifier = entries[position].fields[FIELD_IDENTIFIER];
    const GPtrArray *namesakes = g_hash_table_lookup(import->runs, identifier);
    if (!namesakes)
        return add_run(import, identifier);
    guint earlier = 0;
    for (guint i = 0; namesakes->len > 1 && i < position; i++)
        earlier += text_is(entries[i].fields[FIELD_IDENTIFIER], identifier);
    return namesakes->pdata[MIN(earlier, namesakes->len - 1)];
}

static bool refuse_number(const Record *entry, Field field, GError **error) {
    return refuse(error,
                  "%d: this Entry's %s, '%.40s', is not numeric. Write numbers as 1234.5, with a "
                  "point and no grouping.",
                  entry->line, field_elements[field], entry->fields[field]);
}

static bool add_samples(Import *import, Series *series, const Record *entry, GError **error) {
    Trial trial = {.origin = import->origin, .round = NO_ROUND};
    for (const char *at = entry->fields[FIELD_RAW_STRING]; at && *at; at += *at == ':') {
        if (*at == ':')
            continue;
        if (!number_scan(&at, &trial.value) || (*at && *at != ':'))
            return refuse_number(entry, FIELD_RAW_STRING, error);
        result_add_trial(import->result, series, &trial);
    }
    return true;
}

static void add_failure(Import *import, Series *series, const Record *entry) {
    g_autoptr(json_t) details = json_loads(text_or(entry->fields[FIELD_JSON], ""), 0, NULL);
    TrialDetail detail = {usage_unknown(),
                          text_or(json_text_at(details, "error"), "it gave no result"), NULL};
    result_add_trial(import->result, series,
                     &(Trial){NAN, import->origin, &detail, NO_ROUND, STATUS_FAILED});
}

static json_t *own_description(const Record *entry) {
    if (!text_has(entry->fields[FIELD_JSON], "\"" COMPOSITE_EXTENSION "\""))
        return NULL;
    g_autoptr(json_t) details = json_loads(entry->fields[FIELD_JSON], 0, NULL);
    return json_loads(text_or(json_text_at(details, COMPOSITE_EXTENSION), ""), 0, NULL);
}

// Our own export of a summary says what its samples would have.
static bool restore_summary(const json_t *own, Stated *stated) {
    json_int_t n = json_integer_at(own, "n");
    if (n < 2 || n > G_MAXINT)
        return false;
    stated->n = (guint)n;
    stated->se = fabs(json_number_at(own, "se"));
    return true;
}

static bool read_entry(Import *import, const Test *test, Series *series, const Record *entry,
                       GError **error) {
    const char *value = entry->fields[FIELD_VALUE];
    Stated stated = {
        .mean = NAN, .se = NAN, .details = entry->fields[FIELD_JSON], .first = series->trial_count};
    g_autoptr(json_t) own = own_description(entry);
    stated.text = json_text_at(own, "text");
    if (!value) {
        if (!stated.text)
            add_failure(import, series, entry);
    } else if (test->display) {
        stated.text = value;
        stated.mean = points_summarise(value).mean;
        stated.n = !isnan(stated.mean);
    } else if (!number_scan(&value, &stated.mean) || *value) {
        return refuse_number(entry, FIELD_VALUE, error);
    } else if (!add_samples(import, series, entry, error)) {
        return false;
    } else if (series->trial_count == stated.first && !restore_summary(own, &stated)) {
        result_add_trial(import->result, series,
                         &(Trial){stated.mean, import->origin, NULL, NO_ROUND, STATUS_OK});
    }
    stated.count = series->trial_count - stated.first;
    result_add_stated(import->result, series, &stated);
    return true;
}

const char *composite_display(const char *format) {
    static const char *const not_bars[] = {"LINE_GRAPH",        "SCATTER_PLOT",        "PASS_FAIL",
                                           "MULTI_PASS_FAIL",   "IMAGE_COMPARISON",    "NO_RESULT",
                                           "FILLED_LINE_GRAPH", "HORIZONTAL_BOX_PLOT", NULL};
    return format && g_strv_contains(not_bars, format) ? format : NULL;
}

static Test *test_of(Import *import, const Record *record, const Record *entry, const Run *run) {
    const char *const *fields = record->fields;
    const char *title = text_or(fields[FIELD_TITLE], text_or(fields[FIELD_IDENTIFIER], "Untitled"));
    g_autofree char *slug = slug_of_test(title, fields[FIELD_DESCRIPTION]);
    g_autoptr(json_t) own = own_description(entry);
    const char *own_id = json_text_at(own, "id");
    bool placeholder = own_id && text_is(fields[FIELD_IDENTIFIER], PLACEHOLDER_PROFILE);
    // Behind the placeholder, the arguments start with the test's id.
    const char *arguments = fields[FIELD_ARGUMENTS];
    if (placeholder && arguments)
        arguments = strstr(arguments, " -- ") ? strstr(arguments, " -- ") + strlen(" -- ") : NULL;
    Test pattern = {.id = text_or(own_id, slug),
                    .title = title,
                    .unit = fields[FIELD_SCALE],
                    .arguments = arguments,
                    .better = better_from_proportion(fields[FIELD_PROPORTION]),
                    .role = role_from_name(json_text_at(own, "role")),
                    .imported = true,
                    .derived = !fields[FIELD_IDENTIFIER] && !own,
                    .description = fields[FIELD_DESCRIPTION],
                    .version = fields[FIELD_APP_VERSION],
                    .profile = placeholder ? NULL : fields[FIELD_IDENTIFIER],
                    .display = composite_display(fields[FIELD_DISPLAY_FORMAT]),
                    .annotation = fields[FIELD_ANNOTATION],
                    .parent = fields[FIELD_PARENT]};
    import->has_profiles |= !pattern.derived;
    return result_test(import->result, &pattern, run, pattern.version);
}

static bool read_result(Import *import, const Record *record, const Record *entries, guint count,
                        GError **error) {
    Test *test = NULL;
    for (guint i = 0; i < count && import->result->runs->len <= MAX_RUNS; i++) {
        if (!entries[i].fields[FIELD_IDENTIFIER])
            return refuse(error, "%d: this Entry has no Identifier. Give it that of its System.",
                          entries[i].line);
        const Run *run = run_of_entry(import, entries, i);
        test = test ? test : test_of(import, record, entries, run);
        Series *series = result_series(import->result, test, run, test->version);
        if (!read_entry(import, test, series, &entries[i], error))
            return false;
    }
    return true;
}

static void read_generated(Result *result, const Record *record) {
    result->title = result_text(result, record->fields[FIELD_TITLE]);
    result->notes = result_text(result, record->fields[FIELD_NOTES]);
    for (const KeptField *kept = kept_generated_fields; kept->key; kept++)
        json_put_text(result->source, kept->key, record->fields[kept->field]);
}

static bool read_record(void *context, const Record *record, const Record *entries, guint count,
                        GError **error) {
    Import *import = context;
    if (record->kind == RECORD_GENERATED)
        read_generated(import->result, record);
    else if (record->kind == RECORD_SYSTEM ? !read_system(import, record, error)
                                           : !read_result(import, record, entries, count, error))
        return false;
    return result_check_size(import->result, error) || fail_within(error, "%d: ", record->line);
}

bool read_composite(Stream *stream, Result *result, GError **error) {
    g_autoptr(GHashTable) runs =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    Import import = {.result = result, .origin = result_origin(result, &(Origin){0}), .runs = runs};
    if (!composite_parse(stream, read_record, &import, error))
        return false;
    if (result->runs->len == 0)
        return refuse(
            error, "%s:1: there is no System and no Result in it. Name a result's composite.xml.",
            stream->name);
    // An empty identifier marks a derived result only where the others have one.
    FOR_EACH (Test, test, result->tests)
        test->derived &= import.has_profiles || text_has(test->title, "Geometric Mean") ||
                         text_has(test->title, "Harmonic Mean");
    runs_name(result);
    return true;
}
