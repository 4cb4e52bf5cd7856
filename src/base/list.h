// Shorthand for GLib's pointer arrays.
#pragma once

#include <glib.h>

static inline guint list_size(const GPtrArray *list) {
    return list ? list->len : 0;
}

static inline void *list_begin(const GPtrArray *list) {
    return list ? list->pdata : NULL;
}

static inline void *list_end(const GPtrArray *list) {
    return list && list->pdata ? list->pdata + list->len : NULL;
}

static inline void strv_clear(GStrv *texts) {
    g_strfreev(*texts);
}

// Declares `item` as each element in turn. NULL is an empty list. The list must not change
// meanwhile, nor hold NULL.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a declared name
#define FOR_EACH(type, item, list)                                                                 \
    for (type * item, **item##_at = list_begin(list), **item##_end = list_end(list);               \
         item##_at != item##_end && (item = *item##_at); item##_at++)
// The same for a GArray.
#define FOR_EACH_VALUE(type, item, array)                                                          \
    for (type *item = (type *)(array)->data, *item##_end = item ? item + (array)->len : NULL;      \
         item != item##_end; item++)
// The same for the texts that follow.
#define FOR_EACH_OF(item, ...)                                                                     \
    for (const char *const *item##_at = (const char *const[]){__VA_ARGS__, NULL}, *item;           \
         (item = *item##_at); item##_at++)
// The same for a new GStrv, which the loop frees.
#define FOR_EACH_TAKEN(item, texts)                                                                \
    for (char **item##_all __attribute__((cleanup(strv_clear))) = (texts),                         \
                           **item##_at = item##_all, *item;                                        \
         (item = *item##_at); item##_at++)
// NOLINTEND(bugprone-macro-parentheses)

#define list_owning(free_function) g_ptr_array_new_with_free_func((GDestroyNotify)(free_function))
