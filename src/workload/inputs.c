#include "workload/inputs.h"

#include "base/error.h"
#include "base/files.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static char *cache_path(const json_t *options, const char *kind, const char *name) {
    g_autofree char *cache = json_to_bytes(json_object_get(options, "cache"));
    return g_build_filename(cache, kind, name, NULL);
}

// A profile's download may have no checksum.
static char *key_of(const json_t *source) {
    const char *checksum = text_or(json_text_at(source, "sha256"), json_text_at(source, "md5"));
    return g_ascii_strdown(checksum ? checksum : json_digest(json_object_get(source, "urls")).text,
                           -1);
}

void inputs_locate(json_t *recipe, const char *family, const json_t *options) {
    const char *script = json_text_at(recipe, "install");
    if (!script && !json_object_get(recipe, "sources"))
        return;
    g_autoptr(json_t) decisive = json_pack("{ss?}", "install", script);
    if (json_object_get(recipe, "decisive"))
        json_object_set(decisive, "install", json_object_get(recipe, "decisive"));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(recipe, "sources"), name, value)
        json_take_text(decisive, name, key_of(value));
    json_object_foreach (json_object_get(recipe, "with"), name, value) {
        g_autofree char *word = g_strconcat("\\b", name, "\\b", NULL);
        if (script && g_regex_match_simple(word, script, 0, 0))
            json_object_set(json_member(decisive, "", json_object), name, value);
    }
    g_autofree char *folder = g_strjoin("-", family, json_digest(decisive).text, NULL);
    json_take_text(recipe, "inputs", cache_path(options, "inputs", folder));
}

char *inputs_download_path(const json_t *options, const json_t *source) {
    g_autofree char *name = key_of(source);
    return cache_path(options, "downloads", name);
}

char *file_checksum(const char *path, GChecksumType type) {
    static guchar block[256 * 1024];
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    g_autoptr(GChecksum) sum = g_checksum_new(type);
    ssize_t count = -1;
    while (interrupt_check(NULL) && (count = read(file, block, sizeof block)) > 0)
        g_checksum_update(sum, block, count);
    close(file);
    return count == 0 ? g_strdup(g_checksum_get_string(sum)) : NULL;
}

static bool add_folder(GChecksum *sum, const char *folder) {
    g_auto(GStrv) names = folder_names(folder);
    for (GStrv name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        struct stat status;
        if (lstat(path, &status) != 0 || (S_ISDIR(status.st_mode) && !add_folder(sum, path)))
            return false;
        g_autofree char *content = S_ISREG(status.st_mode) ? file_checksum(path, G_CHECKSUM_SHA256)
                                                           : g_file_read_link(path, NULL);
        if (!content && S_ISREG(status.st_mode))
            return false;
        g_autofree char *line = g_strdup_printf("%s  %s\n", text_or(content, "-"), *name);
        g_checksum_update(sum, (const guchar *)line, -1);
    }
    return true;
}

char *inputs_checksum(const json_t *recipe) {
    const char *folder = json_text_at(recipe, "inputs");
    // A profile works in its folder, so that stands only for what it was made from.
    if (json_object_get(recipe, "profile"))
        return g_strdup(strrchr(folder, '-') + 1);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    return add_folder(sum, folder) ? g_strdup(g_checksum_get_string(sum)) : NULL;
}

static char *seal_of(const char *folder) {
    return g_strconcat(folder, ".sha256", NULL);
}

char *inputs_noted_checksum(const char *folder) {
    g_autofree char *seal = seal_of(folder);
    char *noted = NULL;
    if (g_file_test(folder, G_FILE_TEST_IS_DIR))
        g_file_get_contents(seal, &noted, NULL, NULL);
    return noted;
}

bool inputs_seal(const json_t *recipe, GError **error) {
    const char *folder = json_text_at(recipe, "inputs");
    g_autofree char *seal = seal_of(folder);
    g_autofree char *checksum = inputs_checksum(recipe);
    if (!checksum)
        return interrupt_check(error) && fail(error, "%s: cannot read all that is in it", folder);
    return g_file_set_contents(seal, checksum, -1, error);
}

void inputs_remove(const char *folder) {
    g_autofree char *seal = seal_of(folder);
    unlink(seal);
    scratch_remove(g_strdup(folder));
}
