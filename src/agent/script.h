// A recipe's shell scripts.
#pragma once

#include "trial/launch.h"

// The script stops at the first failure, and at a variable that is not set.
GStrv script_arguments(const char *script);

// Runs the script under that key, if there is one. A failure's reason names the key.
bool script_run(const json_t *recipe, const char *key, Launch request, Ending *ending,
                GError **error);

// A script that fails after the line "skip: WHY" or "not-applied: WHY" means that, not a failure.
void script_heed_last_words(Ending *ending);
