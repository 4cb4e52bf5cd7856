// Adding one machine's journal to a result.
#pragma once

#include "result/writer.h"

typedef struct JournalImport JournalImport;

// The writer may be NULL. The caller commits it.
JournalImport *journal_import_new(Result *result, Writer *writer, Invocation *invocation);
void journal_import_free(JournalImport *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JournalImport, journal_import_free)

// A line without rows is passed over.
bool journal_import_line(JournalImport *import, const char *text, GError **error);

// Goes on through a journal file, to its last whole line. The invocation's progress keeps how many
// bytes it has had, so that no sample counts twice.
bool journal_import_file(JournalImport *import, const char *path, GError **error);

// Takes only the progress from a journal, and leaves the file after its last whole line.
void journal_catch_up(FILE *file, Invocation *invocation);
