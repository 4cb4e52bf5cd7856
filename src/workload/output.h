// Reading a metric from what a program printed.
#pragma once

#include "workload/workload.h"

typedef struct {
    double value;
    // What the value is in, as far as the output says: the metric's unit or a base unit when it
    // was converted, else the word after the number. Values with different ones never compare.
    Label unit;
    double least, most; // as the program reported them, or NaN
} Reading;

GRegex *output_pattern_compile(const char *pattern, GError **error);

// Takes the last match; its first group, or else all of it, holds the number. `unit` may be NULL.
bool output_read(const GRegex *pattern, const char *unit, const char *output, size_t size,
                 Reading *reading, GError **error);
