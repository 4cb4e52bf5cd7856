// Reading and writing quantities: durations, sizes and percentages.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/time.h>

// Short text, returned by value so that it can stand in an argument list.
typedef struct {
    char text[48];
} Label;

Label label_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

// "90", "1.5s", "200ms", "10m", "1h30m", in seconds.
bool duration_parse(const char *text, double *seconds);
Label duration_label(double seconds);

// "512K", "10M", "1.5 GiB": always powers of 1024.
bool bytes_parse(const char *text, double *bytes);
Label bytes_label(double bytes);

// "1%", as a fraction. A bare number is refused, because 1 could be 1% or 100%.
bool percent_parse(const char *text, double *fraction);
// Less than this is printed as 0.0%.
#define LEAST_SHOWN_COST 0.0005
// Signed: "+10.3%".
Label percent_label(double fraction);

// "%.*f", or "%.*e" for a value too large for that.
Label fixed_label(double value, int decimals);
// Four significant digits, and no exponent in the usual range.
Label number_label(double value);
// The shortest text that reads back as the same double.
Label exact_label(double value);

double seconds_now(void);
double seconds_of_timeval(struct timeval time);
