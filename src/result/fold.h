// Adding one machine's journal to a result.
#pragma once

#include "result/ledger.h"

#include <stdio.h>

typedef struct Fold Fold;

// The ledger may be NULL. The caller commits it.
Fold *fold_new(Result *result, Ledger *ledger, Invocation *invocation);
void fold_free(Fold *fold);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fold, fold_free)

// A line without rows is passed over.
bool fold_line(Fold *fold, const char *text, GError **error);

// Goes on through a journal file, to its last whole line. The invocation's progress keeps how many
// bytes it has had, so that no sample counts twice.
bool fold_file(Fold *fold, const char *path, GError **error);

// Takes only the progress from a journal, and leaves the file after its last whole line.
void journal_catch_up(FILE *file, Invocation *invocation);
