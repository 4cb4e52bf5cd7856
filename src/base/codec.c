#include "base/codec.h"

#include "base/list.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define AT(type, value, field) G_STRUCT_MEMBER(type, value, (field)->offset)

void *codec_new(const Codec *codec) {
    void *value = g_malloc0(codec->size);
    for (const CodecField *field = codec->fields; field->key; field++)
        if (field->kind == CODEC_NUMBER || field->kind == CODEC_COUNT)
            AT(double, value, field) = NAN;
        else if (field->kind == CODEC_TEXTS || field->kind == CODEC_LIST)
            AT(GPtrArray *, value, field) = list_owning(field->inner ? NULL : g_free);
    return value;
}

void codec_free(const Codec *codec, void *value) {
    for (const CodecField *field = codec->fields; field->key; field++) {
        FOR_EACH (char, item, field->inner ? AT(GPtrArray *, value, field) : NULL)
            codec_free(field->inner, item);
        if (field->kind == CODEC_TEXT)
            g_free(AT(char *, value, field));
        else if (field->kind == CODEC_TEXTS || field->kind == CODEC_LIST)
            g_ptr_array_unref(AT(GPtrArray *, value, field));
    }
    g_free(value);
}

void *codec_copy(const Codec *codec, const void *value) {
    g_autoptr(json_t) encoded = codec_encode(codec, value);
    return codec_decode(codec, encoded, NULL);
}

json_t *codec_encode_list(const Codec *codec, const GPtrArray *values) {
    json_t *array = json_array();
    FOR_EACH (const char, value, values)
        json_array_append_new(array, codec ? codec_encode(codec, value) : json_from_bytes(value));
    return array;
}

static json_t *encode_field(const CodecField *field, const void *value) {
    switch (field->kind) {
    case CODEC_TEXT:
        return AT(char *, value, field) ? json_from_bytes(AT(char *, value, field)) : json_null();
    case CODEC_NUMBER:
        return json_from_number(AT(double, value, field));
    case CODEC_COUNT:
        return isfinite(AT(double, value, field)) ? json_integer(llround(AT(double, value, field)))
                                                  : json_null();
    case CODEC_FLAG:
        return json_boolean(AT(bool, value, field));
    case CODEC_CHOICE:
        return json_string(field->names[AT(unsigned, value, field)]);
    default:
        return codec_encode_list(field->inner, AT(GPtrArray *, value, field));
    }
}

json_t *codec_encode(const Codec *codec, const void *value) {
    json_t *object = json_object();
    for (const CodecField *field = codec->fields; field->key; field++) {
        g_auto(GStrv) keys = g_strsplit(field->key, ".", -1);
        json_t *holder = object;
        GStrv key = keys;
        for (; key[1]; key++)
            holder = json_member(holder, *key, json_object);
        json_object_set_new(holder, *key, encode_field(field, value));
    }
    return object;
}

bool codec_decode_list(const Codec *codec, const json_t *array, GPtrArray *values, GError **error) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        void *value = codec ? codec_decode(codec, item, error) : json_to_bytes(item);
        if (!value)
            return false;
        g_ptr_array_add(values, value);
    }
    return json_is_array(array) || refuse(error, "a list was expected");
}

static bool decode_field(const CodecField *field, const json_t *given, void *value) {
    switch (field->kind) {
    case CODEC_TEXT:
        AT(char *, value, field) = json_to_bytes(given);
        return AT(char *, value, field) != NULL;
    case CODEC_NUMBER:
    case CODEC_COUNT:
        AT(double, value, field) = json_number_value(given);
        return json_is_number(given);
    case CODEC_FLAG:
        AT(bool, value, field) = json_is_true(given);
        return json_is_boolean(given);
    case CODEC_CHOICE:
        for (unsigned choice = 0; field->names[choice]; choice++)
            if (text_is(json_string_value(given), field->names[choice])) {
                AT(unsigned, value, field) = choice;
                return true;
            }
        return false;
    default:
        return codec_decode_list(field->inner, given, AT(GPtrArray *, value, field), NULL);
    }
}

void *codec_decode(const Codec *codec, const json_t *object, GError **error) {
    if (!json_is_object(object))
        return refuse_null(error, "an object was expected");
    void *value = codec_new(codec);
    for (const CodecField *field = codec->fields; field->key; field++) {
        g_auto(GStrv) keys = g_strsplit(field->key, ".", -1);
        const json_t *given = object;
        for (GStrv key = keys; *key; key++)
            given = json_object_get(given, *key);
        if (given && !json_is_null(given) && !decode_field(field, given, value)) {
            codec_free(codec, value);
            return refuse_null(error, "'%s' has a value of the wrong kind", field->key);
        }
    }
    return value;
}
