// Structs to and from JSON, by one table of their fields. The same table frees them.
#pragma once

#include "base/error.h"
#include "base/json.h"

#include <stddef.h>

typedef enum {
    CODEC_TEXT,   // char *; NULL is null
    CODEC_NUMBER, // double; NaN is null
    CODEC_COUNT,  // the same, written as a whole number
    CODEC_FLAG,   // bool
    CODEC_CHOICE, // an enum, written as one of `names`
    CODEC_TEXTS,  // a GPtrArray of char *
    CODEC_LIST,   // a GPtrArray of the structs that `inner` describes
} CodecKind;

typedef struct Codec Codec;

typedef struct {
    const char *key; // "outer.inner" puts it in an object of its own
    CodecKind kind;
    size_t offset;
    const char *const *names; // up to a NULL
    const Codec *inner;
} CodecField;

struct Codec {
    size_t size;
    const CodecField *fields; // up to one without a key
};

// Its numbers are NaN and its lists empty. It owns all that is put in it.
void *codec_new(const Codec *codec);
void codec_free(const Codec *codec, void *value);
void *codec_copy(const Codec *codec, const void *value);

json_t *codec_encode(const Codec *codec, const void *value);
json_t *codec_encode_list(const Codec *codec, const GPtrArray *values);
// An absent key leaves the field as codec_new has it. A value of another type is an error.
void *codec_decode(const Codec *codec, const json_t *object, GError **error);
bool codec_decode_list(const Codec *codec, const json_t *array, GPtrArray *values, GError **error);
