// Jansson with automatic clean-up, and accessors for which an absent value is no special case.
#pragma once

#include "base/libc.h"
#include "base/units.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// Borrowed; NULL when absent or not a string.
const char *json_text_at(const json_t *object, const char *key);
// NaN when absent.
double json_number_at(const json_t *object, const char *key);
bool json_flag_at(const json_t *object, const char *key);
// The same, of an array.
const char *json_text_in(const json_t *array, size_t index);
double json_number_in(const json_t *array, size_t index);

// Borrowed; made by `create` if it is absent.
json_t *json_member(json_t *object, const char *key, json_t *(*create)(void));

// Null for NULL. Bytes that are not UTF-8 are replaced.
json_t *json_from_text(const char *text);
// Null unless finite.
json_t *json_from_number(double number);
// Sets the key, unless the text is NULL or empty.
void json_put_text(json_t *object, const char *key, const char *text);
// The same, and frees the text.
void json_take_text(json_t *object, const char *key, char *text);

// Arguments and environment values are bytes, not text. These two carry any bytes through JSON.
json_t *json_from_bytes(const char *bytes);
char *json_to_bytes(const json_t *value);
json_t *json_from_arguments(char *const *arguments);
GStrv json_to_arguments(const json_t *array);

// One line, to be freed with g_free. NULL for NULL.
char *json_to_line(const json_t *value);
// Twelve hexadecimal digits that change when the value does, whatever the order of its keys.
Label json_digest(const json_t *value);
