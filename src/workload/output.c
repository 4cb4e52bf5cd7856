#include "workload/output.h"

#include <math.h>
#include <string.h>

GRegex *output_pattern_compile(const char *pattern, GError **error) {
    g_autoptr(GError) cause = NULL;
    GRegex *regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, &cause);
    if (!regex)
        (void)refuse(error, "%s", cause->message);
    return regex;
}

typedef struct {
    int start, end;             // of the number
    int match_start, match_end; // of all that the pattern covered
} Span;

static bool find_last(const GRegex *pattern, const char *text, Span *span) {
    g_autoptr(GMatchInfo) match = NULL;
    int group = g_regex_get_capture_count(pattern) > 0 ? 1 : 0;
    bool found = false;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        Span next;
        if (g_match_info_fetch_pos(match, group, &next.start, &next.end) && next.end > next.start) {
            g_match_info_fetch_pos(match, 0, &next.match_start, &next.match_end);
            *span = next;
            found = true;
        }
    }
    return found;
}

// Whether the pattern stopped inside a number, as [0-9.]+ does in "1,234" or "1e-05".
static bool cuts_number(const char *text, const Span *span, const char *after) {
    const char *start = text + span->start;
    if (span->start > 0 && (g_ascii_isdigit(start[-1]) || start[-1] == '.'))
        return true;
    if (span->start == span->match_start && span->start > 1 && strchr(",-+:", start[-1]) &&
        (g_ascii_isdigit(start[-2]) || (start[-1] != ':' && g_ascii_tolower(start[-2]) == 'e')))
        return true;
    bool pattern_goes_on = span->match_end > span->end && after == text + span->end;
    return g_regex_match_simple(pattern_goes_on ? "^\\.?\\d" : "^([.,:']?|[eE][-+]?|[hm])\\d",
                                after, G_REGEX_RAW | G_REGEX_ANCHORED, 0);
}

// Reads the number at the start of the text, and says how many bytes it took.
static bool parse_number(const char *text, double *value, size_t *length, GError **error) {
    g_autofree char *digits = g_strndup(text, strspn(text, "0123456789+-.,eE"));
    // Commas are taken as grouping only where they cannot be a decimal mark.
    bool grouped =
        g_regex_match_simple("^\\d{1,3}((,\\d{3}){2,}(\\.\\d*)?|,\\d{3}\\.\\d+)$", digits, 0, 0);
    g_autoptr(GString) plain = g_string_new(digits);
    size_t commas = grouped ? g_string_replace(plain, ",", "", 0) : 0;
    char *end = NULL;
    *value = g_ascii_strtod(plain->str, &end);
    *length = (size_t)(end - plain->str) + commas;
    if (end == plain->str || !isfinite(*value))
        return fail(error, "'%.40s' in the output is not a number", text);
    if (*end == ',' && g_ascii_isdigit(end[1]))
        return fail(
            error,
            "the comma in '%s' could group digits or mark decimals; run the program with LC_ALL=C",
            digits);
    return *value >= 0 ||
           fail(error, "the output's %s is negative, and a cost is a ratio of amounts", digits);
}

static Label word_at(const char *text) {
    text += strspn(text, " \t");
    size_t length = 0;
    while (g_ascii_isalpha(text[length]) || text[length] & 0x80 ||
           (length > 0 && text[length] == '/'))
        length++;
    g_autofree char *word = g_utf8_make_valid(text, (gssize)MIN(length, 12));
    Label label;
    g_strlcpy(label.text, word, sizeof label.text);
    return label;
}

static bool convert(Reading *reading, const char *wanted, GError **error) {
    Unit printed;
    Unit target;
    if (!unit_lookup(reading->unit.text, &printed))
        return true;
    if (!wanted)
        wanted = printed.base;
    // A unit that we do not know, such as "ms/op", leaves the printed word to be compared.
    if (!unit_lookup(wanted, &target))
        return true;
    if (!text_is(printed.base, target.base))
        return fail(error, "the output is in %s, which cannot be converted to %s",
                    reading->unit.text, wanted);
    reading->value *= printed.factor / target.factor;
    g_strlcpy(reading->unit.text, wanted, sizeof reading->unit.text);
    return true;
}

bool output_read(const GRegex *pattern, const char *unit, const char *output, size_t size,
                 Reading *reading, GError **error) {
    g_autofree char *text = g_malloc0(size + 1);
    for (size_t i = 0; i < size; i++)
        text[i] = (char)(output[i] == '\0' || output[i] == '\r' ? '\n' : output[i]);
    Span span = {0};
    if (!find_last(pattern, text, &span))
        return fail(error, "the output holds no match for '%s'", g_regex_get_pattern(pattern));

    // Without a group, the number is the first in the match.
    if (g_regex_get_capture_count(pattern) == 0)
        while (span.start < span.end && !g_ascii_isdigit(text[span.start]) &&
               !(strchr("-.", text[span.start]) && g_ascii_isdigit(text[span.start + 1])))
            span.start++;
    while (span.start < span.end && g_ascii_isspace(text[span.start]))
        span.start++;
    if (span.start > 0 && text[span.start - 1] == '-' && span.start == span.match_start &&
        (span.start == 1 || g_ascii_isspace(text[span.start - 2])))
        span.match_start = --span.start;

    g_autofree char *captured = g_strndup(text + span.start, (size_t)(span.end - span.start));
    size_t length = 0;
    if (!parse_number(captured, &reading->value, &length, error))
        return false;
    const char *after = text + span.start + length;
    if (cuts_number(text, &span, after))
        return fail(error, "the pattern takes only '%.*s' of a longer number; widen it",
                    (int)length, captured);

    static const char multiples[] = "kMG";
    const char *multiple = *after ? strchr(multiples, *after == 'K' ? 'k' : *after) : NULL;
    if (multiple && !g_ascii_isalpha(after[1])) {
        reading->value *= pow(1000, (double)(multiple - multiples + 1));
        after++;
    }
    reading->unit = word_at(after);
    return convert(reading, unit, error);
}
