// Changing a result file as a whole, for `merge`, `edit` and `estimate`.
#pragma once

#include "result/result.h"

typedef struct Saving Saving;

// Opens or creates the file, and keeps runs out of it.
Saving *saving_begin(const char *path, GError **error);
Result *saving_result(const Saving *saving);
// Keeps only a change of the title, the notes or the estimates, and says nothing.
bool saving_commit(Saving *saving, GError **error);
bool saving_finish(Saving *saving, GError **error);
// Unless it has finished, this leaves the file as it was, or removes the one that it created.
void saving_free(Saving *saving);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Saving, saving_free)
