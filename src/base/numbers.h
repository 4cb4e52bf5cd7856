// Numbers as files hold them.
#pragma once

#include <stdbool.h>

// Reads a finite decimal number and the blanks around it, and moves past them.
bool number_scan(const char **text, double *value);

// Of a line graph's points, "1,2.5,3". All is NaN when they are not numbers.
typedef struct {
    double least, mean, most;
} Points;
Points points_summarise(const char *text);

// The decimal mark that a spreadsheet's number proves: '.' for 1,234.5 and 0.125, ',' for 12,5,
// '?' for 1,234 and 1.234, which prove neither, and 0 when it has no mark.
char number_decimal_mark(const char *text);
// With that decimal mark, and with groups of three digits marked in any other way.
bool number_parse(const char *text, char decimal_mark, double *value);
