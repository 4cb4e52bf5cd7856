#include "fuzzing.h"
#include "machine/pasted.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *raw = g_strndup((const char *)data, size);
    g_autofree char *text = g_utf8_make_valid(text_or(raw, ""), -1);
    g_autoptr(TextMap) files = pasted_files(text, NULL);
    // The paths are written under a folder, which none may leave.
    FOR_EACH_ENTRY (file, files)
        g_assert_true(*file->key == '/' && !strchr(file->key, '.'));
    return 0;
}
