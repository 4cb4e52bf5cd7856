#include "result/load.h"

#include "base/codec.h"
#include "result/cost_estimate.h"

// Reads one row into the result. False when the row makes no sense.
typedef bool RowReader(Result *result, sqlite3_stmt *row);

// A column that the file's format does not have yet is NULL.
static const char *text_in(sqlite3_stmt *row, int column) {
    return column < sqlite3_column_count(row) ? (const char *)sqlite3_column_text(row, column)
                                              : NULL;
}

static double number_in(sqlite3_stmt *row, int column) {
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN
                                                           : sqlite3_column_double(row, column);
}

static json_t *json_in(sqlite3_stmt *row, int column) {
    return text_in(row, column) ? json_loads(text_in(row, column), 0, NULL) : NULL;
}

// False when the column holds something other than that record. NULL stays NULL.
static bool record_in(sqlite3_stmt *row, int column, const Codec *codec, void *record) {
    *(void **)record = codec_from_text(codec, text_in(row, column), NULL);
    return *(void **)record || !text_in(row, column);
}

static bool warnings_in(sqlite3_stmt *row, int column, Warnings *warnings) {
    g_autoptr(json_t) array = json_in(row, column);
    g_autoptr(Warnings) read = records_new();
    bool is_sound = !array || codec_decode_list(&warning_codec, array, read, NULL);
    warn_all(warnings, read);
    return is_sound;
}

static gpointer numbered(const GPtrArray *list, sqlite3_stmt *row, int column) {
    sqlite3_int64 number = sqlite3_column_int64(row, column);
    return number >= 0 && number < list->len ? list->pdata[number] : NULL;
}

static bool read_about(Result *result, sqlite3_stmt *row) {
    if (text_is(text_in(row, 0), "title"))
        result->title = result_text(result, text_in(row, 1));
    else if (text_is(text_in(row, 0), "baseline"))
        result->baseline = result_text(result, text_in(row, 1));
    else if (text_is(text_in(row, 0), "notes"))
        result->notes = result_text(result, text_in(row, 1));
    else if (text_is(text_in(row, 0), "warnings"))
        return warnings_in(row, 1, result->warnings);
    g_autoptr(json_t) value = json_in(row, 1);
    if (text_is(text_in(row, 0), "estimates"))
        return codec_decode_list(&cost_estimate_codec, value, result->estimates, NULL) &&
               cost_estimates_are_whole(result->estimates);
    g_autoptr(SourceNotes) source =
        text_is(text_in(row, 0), "source") ? codec_decode(&source_notes_codec, value, NULL) : NULL;
    record_update(result->source, source);
    return true;
}

static bool read_invocation(Result *result, sqlite3_stmt *row) {
    g_autoptr(RunOptions) options = NULL;
    g_autoptr(Progress) progress = NULL;
    g_autoptr(Warnings) warnings = records_new();
    return record_in(row, 2, &run_options_codec, &options) &&
           record_in(row, 3, &progress_codec, &progress) && warnings_in(row, 4, warnings) &&
           result_add_invocation(
               result, &(Invocation){text_in(row, 0), text_in(row, 1), options, progress, warnings})
               ->id;
}

static bool read_run(Result *result, sqlite3_stmt *row) {
    g_autoptr(Settings) settings = NULL;
    g_autoptr(State) state = NULL;
    g_autoptr(Facts) facts = NULL;
    if (!record_in(row, 8, &settings_codec, &settings) ||
        !record_in(row, 9, &state_codec, &state) || !record_in(row, 10, &facts_codec, &facts))
        return false;
    Run *run = result_add_run(result, &(Run){.system = text_in(row, 1),
                                             .config = text_in(row, 2),
                                             .asked_system = text_in(row, 3),
                                             .asked_config = text_in(row, 4),
                                             .machine = text_in(row, 5),
                                             .method = method_from_name(text_in(row, 6)),
                                             .emulated = sqlite3_column_int(row, 7),
                                             .settings = settings,
                                             .state = state,
                                             .facts = facts,
                                             .reference = sqlite3_column_int(row, 11)});
    return run->system && run->config && run == numbered(result->runs, row, 0);
}

static bool read_test(Result *result, sqlite3_stmt *row) {
    Test *test = result_add_test(
        result, &(Test){.id = text_in(row, 1),
                        .asked_id = text_in(row, 2),
                        .title = text_in(row, 3),
                        .unit = text_in(row, 4),
                        .arguments = text_in(row, 5),
                        .better = better_from_name(text_in(row, 6)),
                        .role = role_from_name(text_in(row, 7)),
                        .imported = sqlite3_column_int(row, 8),
                        .derived = sqlite3_column_int(row, 9),
                        .description = text_in(row, 10),
                        .version = text_in(row, 11),
                        .category = text_in(row, 16),
                        .annotation = text_in(row, 14),
                        .phoronix = {text_in(row, 12), text_in(row, 13), text_in(row, 15)}});
    return test->id && test == numbered(result->tests, row, 0);
}

static bool read_series(Result *result, sqlite3_stmt *row) {
    Test *test = numbered(result->tests, row, 0);
    const Run *run = numbered(result->runs, row, 1);
    if (test && run)
        result_series(result, test, run, text_in(row, 2))->details =
            result_text(result, text_in(row, 3));
    return test && run;
}

static bool read_origin(Result *result, sqlite3_stmt *row) {
    g_autoptr(State) state = NULL;
    if (!record_in(row, 3, &state_codec, &state))
        return false;
    const Origin *origin = result_origin(
        result, &(Origin){text_in(row, 1), text_in(row, 2), state, .source = text_in(row, 4)});
    return origin == numbered(result->origins, row, 0);
}

static bool read_trial(Result *result, sqlite3_stmt *row) {
    enum { TEST, RUN, ORIGIN, ROUND, STATUS, VALUE, REASON, LOG, USAGE };
    const Test *test = numbered(result->tests, row, TEST);
    const Run *run = numbered(result->runs, row, RUN);
    Series *series = test && run ? test_series(test, run) : NULL;
    TrialDetail detail = {.reason = text_in(row, REASON), .log = text_in(row, LOG)};
    for (int i = 0; i < USAGE_COUNT; i++)
        detail.usage.of[i] = number_in(row, USAGE + i);
    Trial trial = {
        .value = number_in(row, VALUE),
        .origin = numbered(result->origins, row, ORIGIN),
        .detail = detail.reason || !isnan(detail.usage.of[USAGE_WALL]) ? &detail : NULL,
        .round = isnan(number_in(row, ROUND)) ? NO_ROUND : sqlite3_column_int(row, ROUND),
        .status = status_from_name(text_in(row, STATUS)),
    };
    if (!series || !trial.origin || (trial.status == STATUS_OK && !isfinite(trial.value)))
        return false;
    result_add_trial(result, series, &trial);
    return true;
}

static bool read_stated(Result *result, sqlite3_stmt *row) {
    const Test *test = numbered(result->tests, row, 0);
    const Run *run = numbered(result->runs, row, 1);
    Series *series = test && run ? test_series(test, run) : NULL;
    Stated stated = {.mean = number_in(row, 2),
                     .se = number_in(row, 3),
                     .text = text_in(row, 4),
                     .details = text_in(row, 5),
                     .source = text_in(row, 9),
                     .first = (guint)sqlite3_column_int(row, 6),
                     .count = (guint)sqlite3_column_int(row, 7),
                     .n = (guint)sqlite3_column_int(row, 8)};
    return series && (size_t)stated.first + stated.count <= series->trial_count &&
           !isinf(stated.mean) && result_add_stated(result, series, &stated);
}

static bool read_rows(sqlite3 *database, Result *result, const char *query, RowReader *read,
                      GError **error) {
    g_autoptr(sqlite3_stmt) rows = database_prepare(database, query, error);
    if (!rows)
        return false;
    int status = 0;
    while ((status = sqlite3_step(rows)) == SQLITE_ROW)
        if (!read(result, rows))
            return refuse(error,
                          "%s: the result is damaged (a row of '%s' refers to nothing). Use an "
                          "undamaged copy.",
                          sqlite3_db_filename(database, "main"), query);
    return status == SQLITE_DONE || database_fail(database, error);
}

Result *result_load_from(sqlite3 *database, GError **error) {
    static const struct {
        const char *query;
        RowReader *read;
    } tables[] = {
        {"SELECT * FROM about", read_about},
        {"SELECT id, started, options, place, warnings FROM invocations"
         " LEFT JOIN progress ON invocation = number ORDER BY number",
         read_invocation},
        {"SELECT * FROM runs ORDER BY number", read_run},
        {"SELECT * FROM tests ORDER BY number", read_test},
        {"SELECT * FROM series", read_series},
        {"SELECT * FROM origins ORDER BY number", read_origin},
        {"SELECT * FROM trials ORDER BY rowid", read_trial},
        {"SELECT * FROM stated ORDER BY rowid", read_stated},
    };
    g_autoptr(Result) result = result_new();
    // One transaction, so that a run still writing is seen at one moment.
    bool read = database_execute(database, "BEGIN", error);
    for (size_t i = 0; read && i < G_N_ELEMENTS(tables); i++)
        read = read_rows(database, result, tables[i].query, tables[i].read, error);
    return read && database_execute(database, "COMMIT", error) ? g_steal_pointer(&result) : NULL;
}

Result *result_load(const char *path, GError **error) {
    g_autoptr(sqlite3) database = database_open(path, false, error);
    return database ? result_load_from(database, error) : NULL;
}
