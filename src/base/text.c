#include "base/text.h"

#include "base/list.h"
#include "base/older_glib.h"

#include <string.h>

bool text_has(const char *text, const char *part) {
    return text && strstr(text, part);
}

bool text_is(const char *text, const char *other) {
    return g_strcmp0(text, other) == 0;
}

const char *text_or(const char *text, const char *fallback) {
    return text && *text ? text : fallback;
}

int text_position(const char *const *list, const char *text, int fallback) {
    for (int i = 0; list[i]; i++)
        if (text_is(list[i], text))
            return i;
    return fallback;
}

void text_replace(char **place, char *text) {
    g_free(*place);
    *place = text;
}

static GStrv trimmed_pieces(const char *text, const char *separators) {
    GStrv pieces = g_strsplit_set(text_or(text, ""), separators, -1);
    size_t kept = 0;
    for (size_t i = 0; pieces[i]; i++) {
        if (*g_strstrip(pieces[i]))
            pieces[kept++] = pieces[i];
        else
            g_free(pieces[i]);
    }
    pieces[kept] = NULL;
    return pieces;
}

GStrv text_words(const char *text) {
    return trimmed_pieces(text, " \t\r\n");
}

GStrv text_lines(const char *text) {
    return g_regex_split_simple("\r\n?|\n", text, G_REGEX_RAW, 0);
}

GStrv text_items(const char *text) {
    return trimmed_pieces(text, ",");
}

const char *text_last_line(const char *text) {
    const char *newline = strrchr(text, '\n');
    return newline ? newline + 1 : text;
}

// Patterns are few and long, and to hash their bytes takes longer than most matches.
static guint length_as_hash(const void *pattern) {
    return (guint)strlen(pattern);
}

const GRegex *pattern_compiled(const char *pattern, GRegexCompileFlags flags) {
    static GHashTable *by_flags;
    if (!by_flags)
        by_flags = g_hash_table_new(NULL, NULL);
    GHashTable *kept = g_hash_table_lookup(by_flags, GINT_TO_POINTER(flags));
    if (!kept) {
        kept = g_hash_table_new(length_as_hash, g_str_equal);
        g_hash_table_insert(by_flags, GINT_TO_POINTER(flags), kept);
    }
    GRegex *regex = g_hash_table_lookup(kept, pattern);
    if (!regex && (regex = g_regex_new(pattern, flags, 0, NULL)))
        g_hash_table_insert(kept, (char *)g_regex_get_pattern(regex), regex);
    return regex;
}

bool text_matches(const char *text, const char *pattern) {
    return text && g_regex_match(pattern_compiled(pattern, G_REGEX_RAW), text, 0, NULL);
}

bool text_matches_whole(const char *text, const char *pattern) {
    g_autofree char *whole = g_strdup_printf("\\A(?:%s)\\z", pattern);
    return text_matches(text, whole);
}

bool text_matches_any_case(const char *text, const char *pattern) {
    return text && g_regex_match(pattern_compiled(pattern, G_REGEX_CASELESS), text, 0, NULL);
}

GStrv text_groups(const char *text, const char *pattern, GRegexCompileFlags flags) {
    g_autoptr(GMatchInfo) match = NULL;
    return text && g_regex_match(pattern_compiled(pattern, flags), text, 0, &match)
               ? g_match_info_fetch_all(match)
               : NULL;
}

char *text_find(const char *text, const char *pattern) {
    g_auto(GStrv) groups = text_groups(text, pattern, G_REGEX_MULTILINE | G_REGEX_RAW);
    return groups ? g_strdup(groups[1] ? groups[1] : "") : NULL;
}

char *text_substitute(const char *text, const char *pattern, const char *replacement) {
    const GRegex *regex = pattern_compiled(pattern, G_REGEX_RAW);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

char *text_as_key(const char *text) {
    return g_strdelimit(g_ascii_strdown(text, -1), "_", '-');
}

void text_append_item(GString *list, const char *separator, const char *format, ...) {
    if (list->len > 0)
        g_string_append(list, separator);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(list, format, arguments);
    va_end(arguments);
}

char *text_finish(GString *list) {
    return g_string_free(list, list->len == 0);
}

char *text_name_some(const GPtrArray *names, guint most) {
    GString *list = g_string_new("");
    for (guint i = 0; i < MIN(names->len, most); i++)
        text_append_item(list, i + 1 == names->len ? " and " : ", ", "%s", (char *)names->pdata[i]);
    if (names->len > most)
        g_string_append_printf(list, " and %u more", names->len - most);
    return g_string_free(list, false);
}

const char *text_plural(size_t count) {
    return count == 1 ? "" : "s";
}

size_t text_distance(const char *from, const char *to) {
    size_t length = strlen(to);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replace = diagonal + (g_ascii_tolower(*from) != g_ascii_tolower(to[j - 1]));
            size_t insert_or_delete = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replace, insert_or_delete);
        }
    }
    return row[length];
}

const char *text_suggestion(const char *typed, const GPtrArray *candidates) {
    const char *nearest = NULL;
    size_t limit = strlen(typed) / 3 + 2;
    size_t least = limit + 1;
    FOR_EACH (const char, candidate, candidates) {
        size_t distance = text_distance(typed, candidate);
        if (strlen(typed) > 2 && strstr(candidate, typed))
            distance = MIN(distance, 2);
        if (distance < least && distance < strlen(typed)) {
            least = distance;
            nearest = candidate;
        }
    }
    g_autofree char *question = nearest ? g_strdup_printf(" Did you mean '%s'?", nearest) : NULL;
    return g_intern_string(text_or(question, ""));
}

static bool steers_terminal(gunichar character) {
    bool reorders = (character >= 0x202a && character <= 0x202e) ||
                    (character >= 0x2066 && character <= 0x2069);
    return g_unichar_iscntrl(character) || reorders;
}

char *text_printable(const char *text) {
    char *printable = g_utf8_make_valid(text ? text : "", -1);
    char *kept = printable;
    for (const char *at = printable; *at;) {
        size_t length = (size_t)(g_utf8_next_char(at) - at);
        if (steers_terminal(g_utf8_get_char(at))) {
            *kept++ = ' ';
        } else {
            memmove(kept, at, length);
            kept += length;
        }
        at += length;
    }
    *kept = '\0';
    return printable;
}

static int character_width(const char *at) {
    if (!(*at & 0x80))
        return 1;
    gunichar character = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

int text_width(const char *text) {
    int width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += character_width(text);
    return width;
}

// A quoted command stays on one line where it fits, so that it can be copied.
static size_t length_kept_whole(const char *text, int room) {
    bool is_command = g_str_has_prefix(text, "'mitibench ") || g_str_has_prefix(text, "'sudo ");
    const char *closing = is_command ? strchr(text + 1, '\'') : NULL;
    size_t length = closing ? (size_t)(closing - text) + strcspn(closing, " ") : 0;
    return length > 0 && length <= (size_t)room ? length : strcspn(text, " ");
}

void text_wrap(GString *out, const char *text, int indent, int width) {
    g_autofree char *printable = text_printable(text);
    const char *newline = memrchr(out->str, '\n', out->len);
    int column = text_width(newline ? newline + 1 : out->str);
    const char *first = printable + strspn(printable, " ");
    for (const char *at = first; *at; at += strspn(at, " ")) {
        g_autofree char *word = g_strndup(at, length_kept_whole(at, MAX(width - indent, 0)));
        if (at != first && column > width - 1 - text_width(word)) {
            g_string_append_printf(out, "\n%*s", indent, "");
            column = indent;
        } else if (at != first) {
            g_string_append_c(out, ' ');
            column++;
        }
        g_string_append(out, word);
        column += text_width(word);
        at += strlen(word);
    }
    g_string_append_c(out, '\n');
}

char *text_command_line(char *const *arguments) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=/.,:@%";
    GString *line = g_string_new("");
    for (; *arguments; arguments++) {
        bool needs_quotes = !**arguments || (*arguments)[strspn(*arguments, plain)];
        g_autofree char *word = needs_quotes ? g_shell_quote(*arguments) : g_strdup(*arguments);
        text_append_item(line, " ", "%s", word);
    }
    return g_string_free(line, false);
}
