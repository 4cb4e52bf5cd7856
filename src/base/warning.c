#include "base/warning.h"

static void add_once(json_t *warnings, json_t *warning) {
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (json_equal(json_array_get(warnings, i), warning))
            return;
    json_array_append(warnings, warning);
}

void warn(json_t *warnings, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(json_t) warning = json_pack("{ss so}", "code", code, "text", json_from_text(text));
    add_once(warnings, warning);
}

void warn_all(json_t *warnings, const json_t *more) {
    for (size_t i = 0; i < json_array_size(more); i++) {
        json_t *warning = json_array_get(more, i);
        if (json_text_at(warning, "code") && json_text_at(warning, "text"))
            add_once(warnings, warning);
    }
}
