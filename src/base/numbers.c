#include "base/numbers.h"

#include "base/libc.h"

bool number_scan(const char **text, double *value) {
    char *end = NULL;
    *value = g_ascii_strtod(*text, &end);
    // Past this, sums of squares would overflow.
    if (end == *text || !(fabs(*value) < 1e100) || memchr(*text, 'x', (size_t)(end - *text)))
        return false;
    while (*end == ' ')
        end++;
    *text = end;
    return true;
}

Points points_summarise(const char *text) {
    Points points = {NAN, 0, NAN};
    size_t count = 0;
    for (double value = 0; *text; text += *text == ',') {
        if (*text == ',')
            continue;
        if (!number_scan(&text, &value) || (*text && *text != ','))
            return (Points){NAN, NAN, NAN};
        points = (Points){fmin(points.least, value), points.mean + value, fmax(points.most, value)};
        count++;
    }
    points.mean = count > 0 ? points.mean / (double)count : NAN;
    return points;
}

char number_decimal_mark(const char *text) {
    text += strspn(text, "+-");
    const char *first = strpbrk(text, ".,");
    if (!first)
        return 0;
    const char *last = first;
    for (const char *next = NULL; (next = strpbrk(last + 1, ".,"));)
        last = next;
    if (last != first && *last == *first)
        return *last == '.' ? ',' : '.';
    size_t before = (size_t)(last - text);
    bool may_group = last == first && before >= 1 && before <= 3 && *text != '0' &&
                     strlen(last + 1) == 3 && strspn(last + 1, G_CSET_DIGITS) == 3;
    if (may_group)
        return '?';
    return *last;
}

static bool marks_a_group(gunichar character, char decimal_mark) {
    return character == (decimal_mark == '.' ? ',' : '.') || character == '\'' ||
           character == 0x2019 || g_unichar_isspace(character);
}

bool number_parse(const char *text, char decimal_mark, double *value) {
    char plain[128];
    size_t length = 0;
    bool in_fraction = false;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (length + 1 == sizeof plain)
            return false;
        gunichar character = g_utf8_get_char(at);
        if (!marks_a_group(character, decimal_mark)) {
            in_fraction |= *at == decimal_mark;
            // U+2212 is the typographic minus.
            plain[length++] = (char)(*at == decimal_mark ? '.' : character == 0x2212 ? '-' : *at);
        } else if (in_fraction || length == 0 || strspn(g_utf8_next_char(at), G_CSET_DIGITS) != 3) {
            return false;
        }
    }
    plain[length] = '\0';
    const char *rest = plain;
    return number_scan(&rest, value) && !*rest;
}
