// hyperfine's --export-json. Several commands are the configs of one test that is named after the
// file. A lone command is the test, and the file names its config, so that off.json and on.json
// can be compared.
#include "formats/readers.h"
#include "result/slug.h"

#include <math.h>

static bool add_times(Result *result, Series *series, const json_t *command) {
    const json_t *times = json_object_get(command, "times");
    const json_t *codes = json_object_get(command, "exit_codes");
    const Origin *origin = result_origin(result, NULL, NULL, NULL);
    for (size_t i = 0; i < json_array_size(times); i++) {
        const json_t *time = json_array_get(times, i);
        if (!json_is_number(time) || fabs(json_number_value(time)) > 1e100)
            return false;
        const json_t *code = json_array_get(codes, i);
        bool failed = code && (!json_is_number(code) || json_number_value(code) != 0);
        g_autofree char *reason = json_is_number(code) ? g_strdup_printf("it exited with status %g",
                                                                         json_number_value(code))
                                                       : g_strdup("a signal ended it");
        TrialDetail detail = {usage_unknown(), failed ? reason : NULL, NULL};
        detail.usage.of[USAGE_WALL] = json_number_value(time);
        // hyperfine keeps only the means of these.
        detail.usage.of[USAGE_USER] = json_number_at(command, "user");
        detail.usage.of[USAGE_SYSTEM] = json_number_at(command, "system");
        result_add_trial(result, series,
                         &(Trial){failed ? NAN : json_number_value(time), origin, &detail, NO_ROUND,
                                  failed ? STATUS_FAILED : STATUS_OK});
    }
    return json_array_size(times) > 0;
}

static bool add_command(Result *result, const json_t *command, const char *stem, bool alone) {
    const char *line = text_or(json_text_at(command, "command"), NULL);
    if (!line)
        return false;
    // The same command twice is two configs: it is how people measure their noise.
    g_autoptr(json_t) settings = json_pack("{si}", "position", (int)result->runs->len + 1);
    const Run *run = result_run(
        result,
        &(Run){.system = UNKNOWN_SYSTEM, .config = alone ? stem : line, .settings = settings});
    g_autofree char *id = slug_of_test("command", alone ? line : stem);
    Test pattern = {.id = id,
                    .title = alone ? line : stem,
                    .unit = "s",
                    .better = BETTER_LOWER,
                    .imported = true};
    Test *test = result_test(result, &pattern, run, NULL);
    return add_times(result, result_series(result, test, run, NULL), command);
}

bool read_hyperfine(const char *path, GBytes *contents, Result *result, GError **error) {
    gsize size = 0;
    const char *text = g_bytes_get_data(contents, &size);
    size_t mark = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    json_error_t cause;
    g_autoptr(json_t) document = json_loadb(text + mark, size - mark, 0, &cause);
    if (!document)
        return refuse(error, "%s:%d: not valid JSON (%s). Use an intact copy.", path, cause.line,
                      cause.text);
    const json_t *commands = json_object_get(document, "results");
    size_t count = json_array_size(commands);
    if (count == 0 || count > MAX_RUNS)
        return refuse(error,
                      "%s:1: not hyperfine's JSON, which lists 1 to %d commands under 'results'. "
                      "Name a file from its --export-json.",
                      path, MAX_RUNS);
    g_autofree char *stem = input_stem(path);
    for (size_t i = 0; i < count; i++)
        if (!add_command(result, json_array_get(commands, i), stem, count == 1))
            return refuse(error,
                          "%s: results[%zu] lacks a 'command', or numbers under 'times'. Export it "
                          "again with hyperfine's --export-json.",
                          path, i);
    return true;
}
