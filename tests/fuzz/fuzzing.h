// What the libFuzzer targets share. Each runs in a folder of its own.
#pragma once

#include "result/result.h"

#include <stdint.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Writes a file, with its folders, and gives its path back.
const char *plant(const char *path, const void *data, size_t size);
// A form feed divides the input among the files, which are listed up to a NULL.
void plant_parts(const char *const *paths, const uint8_t *data, size_t size);

// Aborts on a failure without a message, or a message without a failure.
bool explained(bool succeeded, GError **error);

// Whatever was read must also report.
void render_all(const Result *result);
