#include "formats/input.h"

#include "formats/readers.h"
#include "result/identity.h"
#include "result/load.h"
#include "result/merge.h"
#include "result/repeats.h"

enum { OPENING_BYTES = 512 };
static const char sqlite_mark[] = "SQLite format 3";

char *input_stem(const char *path) {
    g_autofree char *name = g_filename_display_basename(path);
    const char *dot = strrchr(name, '.');
    return g_strndup(name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
}

static gssize read_from_file(Stream *stream, char *buffer, size_t size, GError **error) {
    size_t count = fread(buffer, 1, size, stream->handle);
    if (!ferror(stream->handle))
        return (gssize)count;
    (void)refuse(error, "%s: cannot read it: %s", stream->name, g_strerror(errno));
    return -1;
}

static bool read_xml(const char *path, FILE *file, Result *result, GError **error) {
    if (!file)
        return refuse(error, "%s: cannot read it: %s", path, g_strerror(errno));
    struct stat status;
    bool too_large = fstat(fileno(file), &status) == 0 && status.st_size > MAX_XML_BYTES;
    bool read =
        too_large ? refuse(error, "%s: larger than the limit of %d MiB", path, MAX_XML_BYTES >> 20)
                  : read_composite(&(Stream){path, read_from_file, file}, result, error);
    fclose(file);
    return read;
}

static char first_sign(const char *text) {
    if (g_str_has_prefix(text, "\xef\xbb\xbf"))
        text += 3;
    return text[strspn(text, " \t\r\n")];
}

bool input_is_native(const char *path) {
    char opening[OPENING_BYTES];
    file_read_opening(path, opening, sizeof opening);
    return text_is(opening, sqlite_mark);
}

static bool read_foreign(const char *path, const SiblingFiles *siblings, Result *result,
                         GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autofree char *inner = g_build_filename(path, "composite.xml", NULL);
        return read_xml(inner, fopen(inner, "re"), result, error);
    }
    char opening[OPENING_BYTES];
    file_read_opening(path, opening, sizeof opening);
    if (g_str_has_prefix(opening, "PK\3\4") || g_str_has_prefix(opening, "PK\5\6"))
        return read_archive(path, result, error);
    if (first_sign(opening) == '<')
        return read_xml(path, fopen(path, "re"), result, error);

    g_autoptr(GBytes) contents =
        file_read_input(path, first_sign(opening) == '{' ? MAX_JSON_BYTES : MAX_CSV_BYTES, error);
    if (!contents)
        return false;
    gsize size = 0;
    const char *text = g_bytes_get_data(contents, &size);
    if (size == 0)
        return refuse(error, "%s: the file is empty. Name one that holds results.", path);
    if (first_sign(text) == '<')
        return read_xml(path, fmemopen((char *)text, size, "r"), result, error);
    if (first_sign(text) == '{')
        return read_hyperfine(path, contents, siblings, result, error);
    return read_samples_csv(path, contents, result, error);
}

static Result *read_one(const char *path, const SiblingFiles *siblings, GError **error) {
    bool native = input_is_native(path);
    g_autoptr(Result) result = native ? result_load(path, error) : result_new();
    if (!result || (!native && !read_foreign(path, siblings, result, error)))
        return NULL;
    if (!native)
        identity_name_source(result, path);
    return result_check_size(result, error) ? g_steal_pointer(&result)
                                            : fail_within_null(error, "%s: ", path);
}

Result *input_read(const char *path, GError **error) {
    return read_one(path, NULL, error);
}

static SiblingFiles *siblings_of(char *const *paths) {
    SiblingFiles *siblings = siblings_new();
    for (; *paths; paths++) {
        char opening[OPENING_BYTES];
        file_read_opening(*paths, opening, sizeof opening);
        if (first_sign(opening) == '{')
            siblings_add(siblings, *paths);
    }
    return siblings;
}

Result *input_read_all(char *const *paths, bool join_repeats, GError **error) {
    g_autoptr(SiblingFiles) siblings = paths[1] ? siblings_of(paths) : NULL;
    g_autoptr(Result) all = read_one(*paths, siblings, error);
    g_autoptr(Merger) merger = all && paths[1] ? merger_new(all) : NULL;
    while (all && *++paths) {
        g_autoptr(Result) next = read_one(*paths, siblings, error);
        if (!next)
            return NULL;
        merger_add(merger, next);
        if (!result_check_size(all, error))
            return fail_within_null(error, "%s: with the files before it, ", *paths);
    }
    return all && join_repeats ? result_join_repeats(all) : g_steal_pointer(&all);
}
