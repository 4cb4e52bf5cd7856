#include "base/map.h"

// A result can hold tens of thousands of small maps, for which hash tables would waste memory.
enum { MOST_ENTRIES_UNINDEXED = 24 };

Map *map_new(GDestroyNotify free_value) {
    return NEW(Map, g_ptr_array_new(), NULL, free_value);
}

static void entry_free(const Map *map, MapEntry *entry) {
    if (map->free_value)
        map->free_value(entry->value);
    g_free(entry->key);
    g_free(entry);
}

void map_free(Map *map) {
    FOR_EACH (MapEntry, entry, map->entries)
        entry_free(map, entry);
    g_ptr_array_unref(map->entries);
    g_clear_pointer(&map->index, g_hash_table_unref);
    g_free(map);
}

const GPtrArray *map_entries(const Map *map) {
    return map ? map->entries : NULL;
}

guint map_size(const Map *map) {
    return list_size(map_entries(map));
}

static MapEntry *find(const Map *map, const char *key) {
    if (map && map->index && key)
        return g_hash_table_lookup(map->index, key);
    FOR_EACH (MapEntry, entry, map_entries(map))
        if (text_is(entry->key, key))
            return entry;
    return NULL;
}

void *map_get(const Map *map, const char *key) {
    const MapEntry *entry = find(map, key);
    return entry ? entry->value : NULL;
}

MapEntry *map_set(Map *map, const char *key, void *value) {
    MapEntry *entry = find(map, key);
    if (entry && map->free_value)
        map->free_value(entry->value);
    if (!entry) {
        entry = g_new(MapEntry, 1);
        entry->key = g_strdup(key);
        g_ptr_array_add(map->entries, entry);
    }
    entry->value = value;
    entry->is_json = false;
    if (!map->index && map->entries->len > MOST_ENTRIES_UNINDEXED)
        map->index = g_hash_table_new(g_str_hash, g_str_equal);
    while (map->index && g_hash_table_size(map->index) < map->entries->len) {
        MapEntry *next = map->entries->pdata[g_hash_table_size(map->index)];
        g_hash_table_insert(map->index, next->key, next);
    }
    return entry;
}

void map_remove(Map *map, const char *key) {
    MapEntry *entry = find(map, key);
    if (!entry)
        return;
    if (map->index)
        g_hash_table_remove(map->index, key);
    g_ptr_array_remove(map->entries, entry);
    entry_free(map, entry);
}

void map_group(Map *map, const char *key, const void *item) {
    GPtrArray *group = map_get(map, key);
    g_ptr_array_add(group ? group : map_set(map, key, g_ptr_array_new())->value, (void *)item);
}

int map_count(const Map *map, const char *key) {
    return GPOINTER_TO_INT(map_get(map, key));
}

int map_add_to_count(Map *map, const char *key, int step) {
    return GPOINTER_TO_INT(map_set(map, key, GINT_TO_POINTER(map_count(map, key) + step))->value);
}

TextMap *text_map_new(void) {
    return map_new(g_free);
}

MapEntry *text_map_set(TextMap *map, const char *key, const char *text) {
    g_autofree char *valid_key = g_utf8_make_valid(key, -1);
    return map_set(map, valid_key, g_utf8_make_valid(text, -1));
}

void text_map_put(TextMap *map, const char *key, const char *text) {
    if (text && *text)
        text_map_set(map, key, text);
}

void text_map_take(TextMap *map, const char *key, char *text) {
    text_map_put(map, key, text);
    g_free(text);
}

void text_map_merge(TextMap *map, const TextMap *from, bool replace) {
    FOR_EACH_ENTRY (entry, from)
        if (replace || !find(map, entry->key))
            map_set(map, entry->key, g_strdup(entry->value))->is_json = entry->is_json;
}

bool text_map_equal(const TextMap *left, const TextMap *right) {
    FOR_EACH_ENTRY (entry, left)
        if (!text_is(entry->value, map_get(right, entry->key)))
            return false;
    return map_size(left) == map_size(right);
}
