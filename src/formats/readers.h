// What the readers of other tools' files share. Each adds to an empty result, and starts its
// errors with the file's name.
#pragma once

#include "result/result.h"

enum { MAX_XML_BYTES = 512 << 20, MAX_CSV_BYTES = 256 << 20, MAX_JSON_BYTES = 16 << 20 };

#define UNKNOWN_SYSTEM "an unknown system"

// Bytes that arrive piece by piece. `read` gives their count, 0 at the end, or -1 with an error.
typedef struct Stream Stream;
struct Stream {
    const char *name;
    gssize (*read)(Stream *stream, char *buffer, size_t size, GError **error);
    void *handle;
};

bool read_composite(Stream *stream, Result *result, GError **error);
bool read_archive(const char *path, Result *result, GError **error);
bool read_samples_csv(const char *path, GBytes *contents, Result *result, GError **error);

// The hyperfine files that are read together, whose likenesses tell what their names stand for.
typedef struct SiblingFiles SiblingFiles;
SiblingFiles *siblings_new(void);
void siblings_add(SiblingFiles *siblings, const char *path);
void siblings_free(SiblingFiles *siblings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SiblingFiles, siblings_free)
// `siblings` is NULL for a file that is read alone.
bool read_hyperfine(const char *path, GBytes *contents, const SiblingFiles *siblings,
                    Result *result, GError **error);

// A file's name without its folder and ending.
char *input_stem(const char *path);
