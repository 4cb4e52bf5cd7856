// Warnings, from the agent through the result to the report.
#pragma once

#include "base/record.h"

typedef struct {
    char *code, *text;
} Warning;
DECLARE_RECORD(Warning, warning_codec)

// A list of them, made by records_new.
typedef GPtrArray Warnings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Warnings, g_ptr_array_unref)

// Adds one, unless the very same is there.
void warn(Warnings *warnings, const char *code, const char *format, ...) G_GNUC_PRINTF(3, 4);
void warn_all(Warnings *warnings, const Warnings *more);

// For lists of thousands, where that search would take too long: add them all, then drop repeats.
void warn_unchecked(Warnings *warnings, const char *code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void warnings_drop_repeats(Warnings *warnings);
