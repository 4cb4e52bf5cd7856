// Records to and from JSON, and what follows from that: copying, comparing and updating them.
#pragma once

#include "base/json.h"
#include "base/record.h"

// `value` may be a plain struct. NULL gives NULL.
json_t *codec_encode(const Codec *codec, const void *value);
json_t *codec_encode_list(const Codec *codec, const GPtrArray *values);
// A list of texts, which it frees.
json_t *json_take_list(GPtrArray *texts);
// Keys that are absent or null stay unset, and unknown ones are ignored. A value of the wrong type
// is an error.
void *codec_decode(const Codec *codec, const json_t *given, GError **error);
// Appends to `values`. Without a codec, they are texts.
bool codec_decode_list(const Codec *codec, const json_t *array, GPtrArray *values, GError **error);

// The same as one line of JSON. NULL gives NULL, and so does text that cannot be read.
char *codec_to_text(const Codec *codec, const void *value);
void *codec_from_text(const Codec *codec, const char *text, GError **error);

// NULL when the file cannot be read, or holds no such record.
void *codec_from_file(const Codec *codec, const char *path);

// Maps are equal in any order. Two NULLs are equal.
bool codec_equal(const Codec *codec, const void *left, const void *right);
// A deep copy.
void *record_copy(const void *record);
// Copies the fields that are set in `from`, which may be a plain struct or NULL.
void record_update(void *record, const void *from);
// How many of its fields are set; 0 for NULL.
size_t record_count_set(const void *record);

// Values that are not strings become entries that are marked `is_json`, and come back as they were.
json_t *text_map_to_json(const TextMap *map);
// NULL unless the text is a JSON object.
TextMap *text_map_from_text(const char *text);
char *text_map_to_text(const TextMap *map);
// NaN when the key is absent or its text is no number.
double text_map_number(const TextMap *map, const char *key);
// Does nothing unless the number is finite.
void text_map_put_number(TextMap *map, const char *key, double number);
