#include "base/json.h"

const char *json_text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

double json_number_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool json_flag_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

const char *json_text_in(const json_t *array, size_t index) {
    return json_string_value(json_array_get(array, index));
}

double json_number_in(const json_t *array, size_t index) {
    const json_t *number = json_array_get(array, index);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

json_t *json_from_text(const char *text) {
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_from_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

void json_put_text(json_t *object, const char *key, const char *text) {
    if (text && *text)
        json_object_set_new(object, key, json_from_text(text));
}

void json_take_text(json_t *object, const char *key, char *text) {
    json_put_text(object, key, text);
    g_free(text);
}

json_t *json_from_bytes(const char *bytes) {
    if (g_utf8_validate(bytes, -1, NULL))
        return json_string(bytes);
    g_autofree char *escaped = g_strescape(bytes, NULL);
    return json_pack("{ss}", "escaped", escaped);
}

char *json_to_bytes(const json_t *value) {
    const char *escaped = json_text_at(value, "escaped");
    if (escaped)
        return g_strcompress(escaped);
    return g_strdup(json_string_value(value));
}

json_t *json_from_arguments(char *const *arguments) {
    json_t *array = json_array();
    for (; arguments && *arguments; arguments++)
        json_array_append_new(array, json_from_bytes(*arguments));
    return array;
}

GStrv json_to_arguments(const json_t *array) {
    GStrv arguments = g_new0(char *, json_array_size(array) + 1);
    for (size_t i = 0; i < json_array_size(array); i++) {
        char *bytes = json_to_bytes(json_array_get(array, i));
        arguments[i] = bytes ? bytes : g_strdup("");
    }
    return arguments;
}

char *json_to_line(const json_t *value) {
    return value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
}

json_t *json_member(json_t *object, const char *key, json_t *(*create)(void)) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, create());
    return json_object_get(object, key);
}

Label json_digest(const json_t *value) {
    g_autofree char *text = json_dumps(value, JSON_SORT_KEYS | JSON_COMPACT);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return label_printf("%.12s", digest);
}
