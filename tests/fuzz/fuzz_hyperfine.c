#include "base/files.h"
#include "formats/readers.h"
#include "fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    GError *error = NULL;
    g_autoptr(GBytes) contents = file_read_input(plant("input", data, size), size + 1, NULL);
    g_autoptr(Result) result = result_new();
    if (explained(read_hyperfine("input", contents, NULL, result, &error), &error))
        render_all(result);
    return 0;
}
