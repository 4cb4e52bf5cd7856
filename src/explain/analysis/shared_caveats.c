#include "explain/analysis/shared_caveats.h"

void shared_caveats_add(Map *shared, const char *about, const char *code, const char *name,
                        const char *text) {
    g_autofree char *key = g_strjoin("\n", about, code, text, NULL);
    if (!map_get(shared, key))
        map_set(shared, key, texts_new());
    Texts *names = map_get(shared, key);
    if (names->len == 0 || !text_is(names->pdata[names->len - 1], name))
        texts_add(names, name);
}

void shared_caveats_say(Analysis *analysis, const Map *shared) {
    FOR_EACH_ENTRY (entry, shared) {
        g_auto(GStrv) parts = g_strsplit(entry->key, "\n", 3);
        g_autofree char *names = text_name_some(entry->value, NAMES_SHOWN);
        warn_about(analysis->warnings, parts[0], parts[1], "%s: %s", names, parts[2]);
    }
}
