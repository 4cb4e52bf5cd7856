// Values by name, in the order that the names came. NULL reads as an empty map.
#pragma once

#include "base/libc.h"

typedef struct {
    char *key;
    void *value;
    // In a map of texts: the value is JSON, such as a number or an object from another tool's file.
    bool is_json;
} MapEntry;

typedef struct {
    GPtrArray *entries;
    GHashTable *index; // NULL while the map is small enough to search
    GDestroyNotify free_value;
} Map;

#define map_owning(free_function) map_new((GDestroyNotify)(free_function))
#define FOR_EACH_ENTRY(entry, map) FOR_EACH (const MapEntry, entry, map_entries(map))

Map *map_new(GDestroyNotify free_value);
void map_free(Map *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Map, map_free)

const GPtrArray *map_entries(const Map *map);
guint map_size(const Map *map);
// Borrowed; NULL when the key is absent.
void *map_get(const Map *map, const char *key);
// Takes the value. A key that is there already keeps its place.
MapEntry *map_set(Map *map, const char *key, void *value);
void map_remove(Map *map, const char *key);

// For a map of pointer arrays: appends the item to the one under that key, which it makes if
// needed.
void map_group(Map *map, const char *key, const void *item);
// For a map of ints. An absent key counts 0. Adding returns the new count.
int map_count(const Map *map, const char *key);
int map_add_to_count(Map *map, const char *key, int step);

// A map whose values are texts in valid UTF-8.
typedef Map TextMap;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextMap, map_free)

TextMap *text_map_new(void);
MapEntry *text_map_set(TextMap *map, const char *key, const char *text);
// Sets the key, unless the text is NULL or empty.
void text_map_put(TextMap *map, const char *key, const char *text);
// The same, and frees the text.
void text_map_take(TextMap *map, const char *key, char *text);
// Copies the entries of `from`. Those that `map` has already are kept unless `replace` is set.
void text_map_merge(TextMap *map, const TextMap *from, bool replace);
// In any order.
bool text_map_equal(const TextMap *left, const TextMap *right);
