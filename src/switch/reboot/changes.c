#include "switch/reboot/changes.h"

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void changes_write(json_t *changes, const char *path, const char *text) {
    json_array_append_new(changes,
                          json_pack("{ss so}", "path", path, "text", json_from_bytes(text)));
}

void changes_link(json_t *changes, const char *path, const char *target) {
    json_array_append_new(changes, json_pack("{ss ss}", "path", path, "target", target));
}

void changes_run(json_t *changes, const char *const *command, const char *const *undo,
                 const char *touched) {
    json_array_append_new(
        changes, json_pack("{so so ss*}", "command", json_from_arguments((char *const *)command),
                           "undo", json_from_arguments((char *const *)undo), "path", touched));
}

void changes_describe(const json_t *changes, GString *lines) {
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        const char *path = json_text_at(change, "path");
        g_auto(GStrv) command = json_to_arguments(json_object_get(change, "command"));
        g_autofree char *line = text_command_line(command);
        g_autofree char *text = json_to_bytes(json_object_get(change, "text"));
        if (*command)
            g_string_append_printf(lines, "run %s%s%s\n", line, path ? ", which changes " : "",
                                   text_or(path, ""));
        else if (text)
            g_string_append_printf(lines, "write %s:\n", path);
        else
            g_string_append_printf(lines, "link %s to %s\n", path, json_text_at(change, "target"));
        g_auto(GStrv) content = g_strsplit(text ? g_strchomp(text) : "", "\n", -1);
        for (GStrv each = content; *each; each++)
            g_string_append_printf(lines, "    %s\n", *each);
    }
}

bool changes_remember(json_t *changes, GError **error) {
    for (size_t i = 0; i < json_array_size(changes); i++) {
        json_t *change = json_array_get(changes, i);
        const char *path = json_text_at(change, "path");
        g_autofree char *bytes = NULL;
        gsize size = 0;
        if (!path || json_object_get(change, "target") || !g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        if (!g_file_get_contents(path, &bytes, &size, error))
            return false;
        g_autofree char *encoded = g_base64_encode((guchar *)bytes, size);
        json_object_set_new(change, "before", json_string(encoded));
    }
    return true;
}

bool file_write_durably(const char *path, const void *data, size_t size, int mode, GError **error) {
    // A link stays a link, and a file keeps its permissions.
    g_autofree char *real = realpath(path, NULL);
    struct stat status;
    if (real && stat(real, &status) == 0)
        mode = (int)(status.st_mode & 07777);
    return g_file_set_contents_full(real ? real : path, data, (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    mode, error);
}

static bool apply(const json_t *change, GError **error) {
    const char *path = json_text_at(change, "path");
    g_auto(GStrv) command = json_to_arguments(json_object_get(change, "command"));
    if (*command)
        return program_run((const char *const *)command, NULL, error);
    g_autofree char *text = json_to_bytes(json_object_get(change, "text"));
    if (text)
        return file_write_durably(path, text, strlen(text), 0644, error);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0755);
    unlink(path);
    return symlink(json_text_at(change, "target"), path) == 0 ||
           fail(error, "cannot link %s: %s", path, g_strerror(errno));
}

bool changes_apply(const json_t *changes, GError **error) {
    for (size_t i = 0; i < json_array_size(changes); i++)
        if (!apply(json_array_get(changes, i), error))
            return false;
    sync();
    return true;
}

static bool undo(const json_t *change, GError **error) {
    const char *path = json_text_at(change, "path");
    g_auto(GStrv) command = json_to_arguments(json_object_get(change, "undo"));
    // It fails when there is nothing left to undo, as after the boot that it was for.
    if (*command)
        program_run((const char *const *)command, NULL, NULL);
    if (!json_text_at(change, "before"))
        return !path || unlink(path) == 0 || errno == ENOENT ||
               fail(error, "cannot remove %s: %s", path, g_strerror(errno));
    gsize size = 0;
    g_autofree guchar *bytes = g_base64_decode(json_text_at(change, "before"), &size);
    return file_write_durably(path, bytes, size, 0644, error);
}

bool changes_undo(const json_t *changes, GError **error) {
    bool undone = true;
    for (size_t i = json_array_size(changes); i-- > 0;)
        undone &= undo(json_array_get(changes, i), undone ? error : NULL);
    if (json_array_size(changes) > 0)
        sync();
    return undone;
}
