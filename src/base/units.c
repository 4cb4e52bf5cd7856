#include "base/units.h"

#include "base/common.h"
#include "base/unit_names.h"

#include <time.h>

const char *better_name(Better better) {
    static const char *const names[] = {NULL, "lower", "higher"};
    return names[better];
}

Better better_from_name(const char *name) {
    if (text_is(name, "lower"))
        return BETTER_LOWER;
    return text_is(name, "higher") ? BETTER_HIGHER : BETTER_UNKNOWN;
}

// Reads digits with an optional point, and the blanks after them.
static bool take_decimal(const char **text, double *value) {
    g_autofree char *digits = g_strndup(*text, strspn(*text, "0123456789."));
    char *end = NULL;
    *value = g_ascii_strtod(digits, &end);
    *text += strlen(digits);
    *text += strspn(*text, " ");
    return *digits && !*end;
}

bool duration_parse(const char *text, double *seconds) {
    *seconds = 0;
    do {
        double amount = 0;
        if (!take_decimal(&text, &amount))
            return false;
        g_autofree char *word = g_strndup(text, strcspn(text, "0123456789. "));
        text += strlen(word);
        text += strspn(text, " ");
        bool bare = !*word && !*text && *seconds == 0;
        double each = bare ? 1 : unit_seconds(g_ascii_strcasecmp(word, "m") == 0 ? "min" : word);
        if (each == 0)
            return false;
        *seconds += amount * each;
    } while (*text);
    return isfinite(*seconds);
}

Label duration_label(double seconds) {
    Label label;
    if (seconds < 0.9995)
        snprintf(label.text, sizeof label.text, "%.3g ms", seconds * 1e3);
    else if (seconds < 100)
        snprintf(label.text, sizeof label.text, "%.2g s", fmin(seconds, 99));
    else if (seconds < 6000)
        snprintf(label.text, sizeof label.text, "%.0f min", seconds / 60);
    else
        snprintf(label.text, sizeof label.text, "%.1f h", seconds / 3600);
    return label;
}

bool bytes_parse(const char *text, double *bytes) {
    static const char prefixes[] = "KMGT";
    if (!take_decimal(&text, bytes) ||
        !g_regex_match_simple("^[KMGT](i?B)?$", text, G_REGEX_CASELESS, 0))
        return false;
    *bytes *= pow(1024, (double)(strchr(prefixes, g_ascii_toupper(*text)) - prefixes + 1));
    return isfinite(*bytes);
}

Label bytes_label(double bytes) {
    Label label;
    bool large = bytes >= 1 << 30;
    snprintf(label.text, sizeof label.text, large ? "%.1f GiB" : "%.0f MiB",
             large ? bytes / (1 << 30) : ceil(bytes / (1 << 20)));
    return label;
}

bool percent_parse(const char *text, double *fraction) {
    if (!take_decimal(&text, fraction) || !text_is(text, "%"))
        return false;
    *fraction /= 100;
    return isfinite(*fraction);
}

Label fixed_label(double value, int decimals) {
    Label label;
    snprintf(label.text, sizeof label.text, fabs(value) < 1e20 ? "%.*f" : "%.*e", decimals, value);
    return label;
}

Label percent_label(double fraction) {
    double percent = fraction * 100;
    Label label;
    if (fabs(percent) >= 1e6)
        snprintf(label.text, sizeof label.text, "%+.0e%%", percent);
    else
        snprintf(label.text, sizeof label.text, "%c%.*f%%", percent <= -0.05 ? '-' : '+',
                 fabs(percent) < 999.95, fabs(percent));
    return label;
}

Label number_label(double value) {
    Label label;
    double size = fabs(value);
    if (size >= 1e-4 && size < 1e10)
        snprintf(label.text, sizeof label.text, "%.*f", MAX(0, 3 - (int)floor(log10(size))), value);
    else
        snprintf(label.text, sizeof label.text, "%.4g", value);
    return label;
}

Label exact_label(double value) {
    Label label;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(label.text, sizeof label.text, "%.*g", digits, value);
        if (g_ascii_strtod(label.text, NULL) == value)
            break;
    }
    return label;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

Better better_from_proportion(const char *proportion) {
    if (g_ascii_strcasecmp(text_or(proportion, ""), "LIB") == 0)
        return BETTER_LOWER;
    return g_ascii_strcasecmp(text_or(proportion, ""), "HIB") == 0 ? BETTER_HIGHER : BETTER_UNKNOWN;
}

double seconds_of_timeval(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}
