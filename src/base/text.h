// Small operations on text that people typed or will read.
#pragma once

#include <glib.h>
#include <stdbool.h>

// False for a NULL text.
bool text_has(const char *text, const char *part);
bool text_is(const char *text, const char *other);
const char *text_or(const char *text, const char *fallback);
// Its place in a list that ends with NULL, or else `fallback`.
int text_position(const char *const *list, const char *text, int fallback);
// Frees what `*place` held, and takes the new text.
void text_replace(char **place, char *text);

// The runs of non-blank characters. NULL has none.
GStrv text_words(const char *text);
// Whichever way its lines end.
GStrv text_lines(const char *text);
// What stands between the commas, trimmed, less the empty ones. NULL has none.
GStrv text_items(const char *text);
// Within the text, after its last line break.
const char *text_last_line(const char *text);
// In lower case and with '-' for '_', since people type keys either way.
char *text_as_key(const char *text);

// Each pattern is compiled at its first use and kept, so one that is made from ever new text does
// not belong here. NULL for a pattern that is not valid.
const GRegex *pattern_compiled(const char *pattern, GRegexCompileFlags flags);
// It works on bytes. No pattern matches a NULL text.
bool text_matches(const char *text, const char *pattern);
bool text_matches_whole(const char *text, const char *pattern);
// It works on UTF-8.
bool text_matches_any_case(const char *text, const char *pattern);
// The first match and then its groups, up to the last that took part. NULL without a match.
GStrv text_groups(const char *text, const char *pattern, GRegexCompileFlags flags);
// What the pattern's first group finds first, in any line. NULL when it finds nothing.
char *text_find(const char *text, const char *pattern);
// Each match is replaced, and "\\1" stands for its first group. It works on bytes.
char *text_substitute(const char *text, const char *pattern, const char *replacement);

// Appends an item to a list in prose, with the separator unless it is the first.
void text_append_item(GString *list, const char *separator, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
// Frees the list and returns its text, or NULL when it is empty.
char *text_finish(GString *list);
// "a, b, c and 4 more".
char *text_name_some(const GPtrArray *names, guint most);
const char *text_plural(size_t count);

// How many letters have to be added, removed or replaced, whatever their case.
size_t text_distance(const char *from, const char *to);
// " Did you mean 'NAME'?" for the nearest candidate, or "" when none is near. It is never freed.
const char *text_suggestion(const char *typed, const GPtrArray *candidates);

// Valid UTF-8 on one line, with nothing that a terminal would obey.
char *text_printable(const char *text);
// Terminal columns taken by printable text.
int text_width(const char *text);
// Appends printable text as lines of at most `width` columns. The first line goes on from what
// `out` already holds, and the others are indented. A word is never broken, even if it is longer.
void text_wrap(GString *out, const char *text, int indent, int width);

// The arguments as a shell would need them typed.
char *text_command_line(char *const *arguments);
