#include "fuzzing.h"
#include "result/journal_import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    GError *error = NULL;
    g_autoptr(Result) result = result_new();
    g_autoptr(RunOptions) options = record_new(&run_options_codec);
    options->machine = g_strdup("node");
    Invocation *invocation = result_add_invocation(
        result, &(Invocation){.id = "fuzzed", .started = "", .options = options});
    g_autoptr(JournalImport) import = journal_import_new(result, NULL, invocation);
    // The lines before a damaged one are kept, so they must report too.
    explained(journal_import_file(import, plant("journal", data, size), &error), &error);
    render_all(result);
    return 0;
}
