// Changes to the machine as data: a JSON array that can be printed, applied, and undone by a later
// process after any crash.
#pragma once

#include "base/json.h"

void changes_write(json_t *changes, const char *path, const char *text);
void changes_link(json_t *changes, const char *path, const char *target);
// `undo` is a command, and `touched` a file whose bytes are to be put back; either may be NULL.
void changes_run(json_t *changes, const char *const *command, const char *const *undo,
                 const char *touched);

// Each change on a line, with the text of a file indented below it.
void changes_describe(const json_t *changes, GString *lines);

// Notes in the array what the files hold now. Save it before applying it.
bool changes_remember(json_t *changes, GError **error);
bool changes_apply(const json_t *changes, GError **error);
// Safe to repeat, and on changes that were applied only in part.
bool changes_undo(const json_t *changes, GError **error);

// Whole or not at all, and on the disk when it returns.
bool file_write_durably(const char *path, const void *data, size_t size, int mode, GError **error);
