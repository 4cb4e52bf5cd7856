#include "base/warning.h"

#define OWNER Warning
const Codec warning_codec = CODEC(FIELD(code), FIELD(text));

static void add_once(Warnings *warnings, const Warning *warning) {
    FOR_EACH (const Warning, held, warnings)
        if (text_is(held->text, warning->text) && text_is(held->code, warning->code))
            return;
    g_ptr_array_add(warnings, record_ref(warning));
}

static Warning *warning_new(const char *code, const char *text) {
    return record_adopt(&warning_codec, &(Warning){g_strdup(code), g_utf8_make_valid(text, -1)});
}

void warn(Warnings *warnings, const char *code, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    g_autoptr(Warning) warning = warning_new(code, text);
    add_once(warnings, warning);
}

void warn_unchecked(Warnings *warnings, const char *code, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    g_ptr_array_add(warnings, warning_new(code, text));
}

void warnings_drop_repeats(Warnings *warnings) {
    g_autoptr(Warnings) all = records_new();
    g_ptr_array_extend_and_steal(all, g_ptr_array_ref(warnings));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const Warning, warning, all)
        if (g_hash_table_add(seen, warning->text))
            g_ptr_array_add(warnings, record_ref(warning));
}

void warn_all(Warnings *warnings, const Warnings *more) {
    FOR_EACH (const Warning, warning, more)
        if (warning->code && warning->text)
            add_once(warnings, warning);
}
