// Warnings are a JSON array of {code, text}, from the agent through the result to the report.
#pragma once

#include "base/json.h"

// Adds one, unless the very same is there.
void warn(json_t *warnings, const char *code, const char *format, ...) G_GNUC_PRINTF(3, 4);
void warn_all(json_t *warnings, const json_t *more);

// For lists of thousands, where that search would take too long: add them all, then drop repeats.
void warn_unchecked(json_t *warnings, const char *code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void warnings_drop_repeats(json_t *warnings);
