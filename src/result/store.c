#include "result/store.h"

#include "result/column.h"
#include "result/load.h"

typedef enum {
    BEGIN,
    COMMIT,
    ABOUT,
    INVOCATION,
    PROGRESS,
    RUN,
    TEST,
    SERIES,
    ORIGIN,
    TRIAL,
    STATED,
    STATEMENTS
} Statement;

#define OWNER Invocation
static const Codec place_codec =
    CODEC(FIELD(progress, .inner = &progress_codec), FIELD(warnings, .inner = &warning_codec));

typedef struct {
    guint of[3];
} Numbers;

// A row starts with the numbers that say whose it is, and goes on with the fields of a codec.
static const struct {
    const char *sql;
    int numbers;
    const Codec *codec;
} rows[STATEMENTS] = {
    [BEGIN] = {.sql = "BEGIN IMMEDIATE"},
    [COMMIT] = {.sql = "COMMIT"},
    [ABOUT] = {.sql = "REPLACE INTO about VALUES (?, ?)"},
    [INVOCATION] = {"REPLACE INTO invocations VALUES (?, ?, ?, ?)", 1, &invocation_codec},
    [PROGRESS] = {"INSERT INTO progress VALUES (?1, ?2, ?3) ON CONFLICT (invocation) DO UPDATE SET "
                  "place = ?2, warnings = ?3",
                  1, &place_codec},
    [RUN] = {"REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", 1, &run_codec},
    [TEST] = {"REPLACE INTO tests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", 1,
              &test_codec},
    [SERIES] = {"REPLACE INTO series VALUES (?, ?, ?, ?)", 2, &series_codec},
    [ORIGIN] = {"REPLACE INTO origins VALUES (?, ?, ?, ?, ?)", 1, &origin_codec},
    [STATED] = {"INSERT INTO stated VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", 2, &stated_codec},
    [TRIAL] = {"INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               3, &trial_codec},
};

struct Store {
    Writer writer;
    char *path; // absolute
    bool renamed;
    int lock;
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENTS];
    Result *result;
    guint origins_stored;
    GError *error; // the first since the last commit
};

static bool refuse_unwritable(const char *path, int cause, GError **error) {
    struct stat file;
    bool is_roots = cause == EACCES && stat(path, &file) == 0 && file.st_uid == 0;
    return refuse(error, "%s: cannot write it: %s. %s another file with -o.", path,
                  g_strerror(cause),
                  is_roots ? "It belongs to root, so use sudo, or name" : "Name");
}

// One byte that SQLite never locks, held for as long as the descriptor is open.
static bool take_lock(Store *store, const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return refuse(error, "%s: not a file. Name the result file itself, such as my.mitibench.",
                      path);
    store->lock = output_open_result(path);
    if (store->lock < 0)
        return refuse_unwritable(path, errno, error);
    struct flock first_byte = {.l_type = F_WRLCK, .l_len = 1};
    if (fcntl(store->lock, F_OFD_SETLK, &first_byte) != 0 && (errno == EAGAIN || errno == EACCES))
        return refuse(
            error, "%s: another mitibench is running into it. Wait, or name another file.", path);
    return true;
}

// Loads the file, unless the store has its result already.
static bool attach(Store *store, const char *path, GError **error) {
    if (!take_lock(store, path, error))
        return false;
    store->database = database_open(path, true, error);
    if (store->database && !store->result)
        store->result = result_load_from(store->database, error);
    if (!store->database || !store->result || !database_migrate(store->database, error) ||
        !database_execute(
            store->database,
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0",
            error))
        return false;
    store->origins_stored = store->result->origins->len;
    for (int i = 0; i < STATEMENTS; i++) {
        store->statements[i] = database_prepare(store->database, rows[i].sql, error);
        if (!store->statements[i])
            return false;
    }
    return true;
}

// False once a command has removed or replaced the file, as `git clean` does.
static bool is_in_place(const Store *store) {
    struct stat held;
    struct stat named;
    return fstat(store->lock, &held) == 0 && stat(store->path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

static void detach(Store *store) {
    for (int i = 0; i < STATEMENTS; i++)
        g_clear_pointer(&store->statements[i], sqlite3_finalize);
    if (store->database && store->result && is_in_place(store)) {
        database_execute(store->database, "ROLLBACK", NULL);
        database_execute(store->database, "PRAGMA journal_mode = DELETE", NULL);
    }
    g_clear_pointer(&store->database, sqlite3_close);
    if (store->lock >= 0)
        close(store->lock);
    store->lock = -1;
}

void store_close(Store *store) {
    detach(store);
    g_clear_pointer(&store->result, result_free);
    g_clear_error(&store->error);
    g_free(store->path);
    g_free(store);
}

Result *store_result(const Store *store) {
    return store->result;
}

Result *store_read_back(Store *store, GError **error) {
    return store_commit(store, error) ? result_load_from(store->database, error) : NULL;
}

// The first row since a commit begins the next.
static void step(Store *store, Statement which) {
    if (which != BEGIN && sqlite3_get_autocommit(store->database))
        step(store, BEGIN);
    if (!store->error && sqlite3_step(store->statements[which]) != SQLITE_DONE)
        database_fail(store->database, &store->error);
    sqlite3_reset(store->statements[which]);
}

static void write_row(Store *store, Statement which, Numbers numbers, const void *value) {
    if (store->error)
        return;
    sqlite3_stmt *statement = store->statements[which];
    int count = rows[which].numbers;
    for (int i = 0; i < sqlite3_bind_parameter_count(statement); i++)
        if (i < count)
            sqlite3_bind_int64(statement, i + 1, numbers.of[i]);
        else
            column_write(statement, i + 1, &rows[which].codec->fields[i - count], value);
    step(store, which);
}

static void store_invocation_row(Store *store, Statement which, const Invocation *invocation) {
    guint number = 0;
    g_ptr_array_find(store->result->invocations, invocation, &number);
    write_row(store, which, (Numbers){{number}}, invocation);
}

void store_about(Store *store) {
    for (const CodecField *field = about_codec.fields; field->key && !store->error; field++) {
        sqlite3_bind_text(store->statements[ABOUT], 1, field->key, -1, SQLITE_STATIC);
        column_write(store->statements[ABOUT], 2, field, store->result);
        step(store, ABOUT);
    }
}

void store_invocation(Store *store, const Invocation *invocation) {
    store_about(store);
    store_invocation_row(store, INVOCATION, invocation);
    store_invocation_row(store, PROGRESS, invocation);
}

static void store_run(Writer *self, const Run *run) {
    write_row((Store *)self, RUN, (Numbers){{run->index}}, run);
}

static void store_series(Writer *self, const Test *test, const Run *run) {
    write_row((Store *)self, TEST, (Numbers){{test->index}}, test);
    write_row((Store *)self, SERIES, (Numbers){{test->index, run->index}}, test_series(test, run));
}

static void store_trial(Writer *self, const Test *test, const Run *run, const Trial *trial) {
    Store *store = (Store *)self;
    for (; store->origins_stored <= trial->origin->index; store->origins_stored++)
        write_row(store, ORIGIN, (Numbers){{store->origins_stored}},
                  store->result->origins->pdata[store->origins_stored]);
    FlatTrial flat = trial_flatten(trial);
    write_row(store, TRIAL, (Numbers){{test->index, run->index, trial->origin->index}}, &flat);
}

static int sync_log(sqlite3 *database) {
    sqlite3_file *log = NULL;
    int status = sqlite3_file_control(database, NULL, SQLITE_FCNTL_JOURNAL_POINTER, &log);
    return status == SQLITE_OK ? log->pMethods->xSync(log, SQLITE_SYNC_NORMAL) : status;
}

// A checkpoint syncs, unless a reader holds it back.
static bool store_sync(Store *store, GError **error) {
    int logged = 0;
    int copied = 0;
    int status = sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_PASSIVE,
                                           &logged, &copied);
    if (status == SQLITE_BUSY || (status == SQLITE_OK && copied < logged))
        status = sync_log(store->database);
    if (status != SQLITE_OK && !store->error)
        database_fail_with(store->database, status, &store->error);
    return store_commit(store, error);
}

bool store_commit(Store *store, GError **error) {
    if (!store->error && !sqlite3_get_autocommit(store->database))
        step(store, COMMIT);
    // It stays set: the file is now behind the memory, and nothing may follow the gap.
    return !store->error || fail_as(error, g_error_copy(store->error));
}

static void store_whole_series(Store *store, const Test *test, const Run *run) {
    const Series *series = test_series(test, run);
    store_series(&store->writer, test, run);
    for (guint i = 0; i < series->trial_count; i++)
        store_trial(&store->writer, test, run, &series->trials[i]);
    for (const Stated *each = series->stated; each; each = each->next)
        write_row(store, STATED, (Numbers){{test->index, run->index}}, each);
}

bool store_rewrite(Store *store, GError **error) {
    if (!database_execute(store->database,
                          "BEGIN IMMEDIATE; DELETE FROM runs;"
                          "DELETE FROM tests; DELETE FROM series; DELETE FROM origins;"
                          "DELETE FROM trials; DELETE FROM stated;"
                          "DELETE FROM invocations; DELETE FROM progress",
                          error))
        return false;
    store->origins_stored = 0;
    store_about(store);
    FOR_EACH (const Invocation, invocation, store->result->invocations)
        store_invocation(store, invocation);
    FOR_EACH (const Run, run, store->result->runs)
        store_run(&store->writer, run);
    FOR_EACH (const Test, test, store->result->tests) {
        write_row(store, TEST, (Numbers){{test->index}}, test);
        FOR_EACH (const Run, run, store->result->runs)
            if (test_series(test, run))
                store_whole_series(store, test, run);
    }
    return store_commit(store, error) && store_sync(store, error);
}

bool store_scrub(Store *store, GError **error) {
    // The log would outlive us, with the old pages in it, if another program has the file open.
    return database_execute(store->database, "PRAGMA secure_delete = ON; VACUUM", error) &&
           store_sync(store, error) &&
           database_execute(store->database, "PRAGMA wal_checkpoint(TRUNCATE)", error);
}

// Another file that has taken our name is not ours to replace.
static void choose_free_name(Store *store) {
    g_autofree char *taken = g_strdup(store->path);
    size_t ending = g_str_has_suffix(taken, ".mitibench") ? strlen(".mitibench") : 0;
    for (int number = 2; g_file_test(store->path, G_FILE_TEST_EXISTS); number++) {
        g_free(store->path);
        store->path =
            g_strdup_printf("%.*s-%d.mitibench", (int)(strlen(taken) - ending), taken, number);
        store->renamed = true;
    }
}

bool store_keep_in_place(Store *store, GError **error) {
    if (!store_commit(store, error))
        return false;
    if (is_in_place(store))
        return true;
    detach(store);
    // Our log would damage a file that is not the one it was written for.
    for (int i = 0; i < 2; i++) {
        g_autofree char *log = g_strconcat(store->path, i ? "-shm" : "-wal", NULL);
        unlink(log);
    }
    choose_free_name(store);
    g_autofree char *folder = g_path_get_dirname(store->path);
    g_mkdir_with_parents(folder, 0777);
    g_autoptr(GError) cause = NULL;
    if ((!attach(store, store->path, &cause) || !store_rewrite(store, &cause)) && !store->error)
        store->error = g_steal_pointer(&cause);
    return store_commit(store, error);
}

const char *store_new_name(const Store *store) {
    return store->renamed ? store->path : NULL;
}

static bool commit(Writer *self, const Invocation *invocation, GError **error) {
    store_invocation_row((Store *)self, PROGRESS, invocation);
    return store_commit((Store *)self, error);
}

static bool sync_writer(Writer *self, GError **error) {
    return store_keep_in_place((Store *)self, error) && store_sync((Store *)self, error);
}

Store *store_open(const char *path, GError **error) {
    g_autoptr(Store) store = g_new0(Store, 1);
    store->writer = (Writer){store_run, store_series, store_trial, commit, .sync = sync_writer};
    store->lock = -1;
    store->path = g_canonicalize_filename(path, NULL);
    return attach(store, path, error) ? g_steal_pointer(&store) : NULL;
}

Writer *store_writer(Store *store) {
    return &store->writer;
}
