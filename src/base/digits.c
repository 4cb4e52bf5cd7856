#include "base/digits.h"

#include <math.h>
#include <stdio.h>

static const double powers_of_ten[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};

// Writes backwards from `end`, and returns the start.
static char *write_digits(char *end, guint64 units, int decimals, bool negative) {
    for (int place = 0; place <= decimals || units > 0; place++, units /= 10) {
        if (place == decimals && decimals > 0)
            *--end = '.';
        *--end = (char)('0' + units % 10);
    }
    if (negative)
        *--end = '-';
    return end;
}

Label fixed_label(double value, int decimals) {
    Label label;
    double scaled =
        decimals < (int)G_N_ELEMENTS(powers_of_ten) ? fabs(value) * powers_of_ten[decimals] : NAN;
    guint64 units = scaled < 1e12 ? (guint64)(scaled + 0.5) : 0;
    // Near a tie, only exact arithmetic knows which way it rounds.
    if (!(fabs(scaled - (double)units) < 0.499)) {
        snprintf(label.text, sizeof label.text, fabs(value) < 1e20 ? "%.*f" : "%.*e", decimals,
                 value);
        return label;
    }
    char digits[2 * sizeof label.text] = {0};
    memcpy(label.text, write_digits(digits + sizeof label.text, units, decimals, signbit(value)),
           sizeof label.text);
    return label;
}

void append_integer(GString *out, long value) {
    char digits[24];
    char *end = digits + sizeof digits;
    char *start = write_digits(end, (guint64)labs(value), 0, value < 0);
    g_string_append_len(out, start, end - start);
}
