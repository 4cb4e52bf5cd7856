#include "formats/groups.h"

#include "formats/csv/rows.h"
#include "formats/input.h"
#include "formats/readers.h"
#include "result/test_names.h"

typedef struct {
    const char *test, *category;
    int line;
    bool is_used;
} Assignment;

static bool is_filled(const char *cell) {
    return *cell;
}

// Returns the index of the first row after any header.
static guint find_columns(const GPtrArray *rows, guint *test, guint *category) {
    for (guint i = 0; i < MIN(rows->len, 50); i++) {
        int kinds =
            row_find(rows->pdata[i], ARGUMENTS("category", "kind", "group", "kind of work"));
        int tests = row_find(rows->pdata[i], ARGUMENTS("test", "id", "title", "benchmark", "name",
                                                       "workload", "profile"));
        if (kinds >= 0 && tests >= 0) {
            *test = (guint)tests;
            *category = (guint)kinds;
            return i + 1;
        }
    }
    return 0;
}

static bool read_assignments(const char *path, const GPtrArray *rows, Map *by_slug,
                             GError **error) {
    guint test = 0;
    guint category = 1;
    for (guint i = find_columns(rows, &test, &category); i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        Assignment own = {row_cell(row, test), row_cell(row, category), row->line, false};
        if (*row_cell(row, 0) == '#')
            continue;
        if (!*own.test || !*own.category)
            return refuse(error,
                          "%s:%d: this row lacks a test or its kind. Write it as "
                          "'redis,databases'.",
                          path, row->line);
        g_autofree char *slug = slug_of(own.test);
        const Assignment *earlier = map_get(by_slug, slug);
        if (earlier && g_ascii_strcasecmp(earlier->category, own.category) != 0)
            return refuse(error,
                          "%s:%d: line %d gives '%.40s' another kind. Remove one of the two.", path,
                          row->line, earlier->line, own.test);
        map_set(by_slug, slug, g_memdup2(&own, sizeof own));
    }
    return map_size(by_slug) > 0 ||
           refuse(error, "%s:1: it names no test. Add rows such as 'redis,databases'.", path);
}

// The most exact name that the file has for the test decides.
static void assign(Result *result, Test *test, const Map *by_slug) {
    char *names[] = {test_profile_name(test), g_strndup(test->id, strcspn(test->id, "/:~")),
                     g_strdup(test->title),   g_strndup(test->id, strcspn(test->id, ":~")),
                     test_name(test),         g_strdup(test->id)};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *slug = names[i] ? slug_of(names[i]) : NULL;
        Assignment *found = slug ? map_get(by_slug, slug) : NULL;
        g_free(names[i]);
        if (!found)
            continue;
        test->category = result_text(result, found->category);
        found->is_used = true;
    }
}

bool groups_apply(const char *path, Result *result, GError **error) {
    g_autoptr(GBytes) contents = file_read_input(path, MAX_PRINTED_BYTES, error);
    const char *text = contents ? input_text(path, contents, error) : NULL;
    g_autoptr(GPtrArray) rows = text ? rows_read(path, text, is_filled, NULL, error) : NULL;
    g_autoptr(Map) by_slug = map_new(g_free);
    if (!rows || !read_assignments(path, rows, by_slug, error))
        return false;
    FOR_EACH (Test, test, result->tests)
        assign(result, test, by_slug);
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    FOR_EACH_ENTRY (entry, by_slug)
        if (!((const Assignment *)entry->value)->is_used)
            g_ptr_array_add(unused, (char *)((const Assignment *)entry->value)->test);
    g_autofree char *names = text_name_some(unused, 6);
    if (unused->len > 0)
        warn(result->warnings, "groups",
             "The file of groups names %s, and no test has that id, title or profile.", names);
    return true;
}
