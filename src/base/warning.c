#include "base/warning.h"

static void add_once(json_t *warnings, json_t *warning) {
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (json_equal(json_array_get(warnings, i), warning))
            return;
    json_array_append(warnings, warning);
}

static G_GNUC_PRINTF(2, 0) json_t *warning_new(const char *code, const char *format,
                                               va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return json_pack("{ss so}", "code", code, "text", json_from_text(text));
}

void warn(json_t *warnings, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autoptr(json_t) warning = warning_new(code, format, arguments);
    va_end(arguments);
    add_once(warnings, warning);
}

void warn_unchecked(json_t *warnings, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(warnings, warning_new(code, format, arguments));
    va_end(arguments);
}

void warnings_drop_repeats(json_t *warnings) {
    g_autoptr(json_t) all = json_copy(warnings);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    json_array_clear(warnings);
    for (size_t i = 0; i < json_array_size(all); i++)
        if (g_hash_table_add(seen, (char *)json_text_at(json_array_get(all, i), "text")))
            json_array_append(warnings, json_array_get(all, i));
}

void warn_all(json_t *warnings, const json_t *more) {
    for (size_t i = 0; i < json_array_size(more); i++) {
        json_t *warning = json_array_get(more, i);
        if (json_text_at(warning, "code") && json_text_at(warning, "text"))
            add_once(warnings, warning);
    }
}
