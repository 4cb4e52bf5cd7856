// hyperfine's --export-json. People put the config in the command, a parameter, the file's name or
// its folder; whatever else tells commands apart names the test. docs/formats.md has the rules.
#include "base/json.h"
#include "formats/readers.h"
#include "result/config_names.h"
#include "result/test_names.h"

// Each table gives, for a text, the set of other texts that it was seen with.
struct SiblingFiles {
    Map *folders_by_stem, *files_by_commands;
};

static json_t *parse(GBytes *contents, json_error_t *cause) {
    gsize size = 0;
    const char *text = g_bytes_get_data(contents, &size);
    size_t mark = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    return json_loadb(text + mark, size - mark, 0, cause);
}

static char *commands_in(const json_t *commands) {
    GString *lines = g_string_new("");
    for (size_t i = 0; i < json_array_size(commands); i++)
        text_append_item(lines, "\n", "%s",
                         text_or(json_text_at(json_array_get(commands, i), "command"), ""));
    return g_string_free(lines, false);
}

static char *folder_of(const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    return g_filename_display_basename(folder);
}

// Takes both texts.
static void note(Map *table, char *key, char *member) {
    if (!map_get(table, key))
        map_set(table, key, texts_new());
    // It is enough to know that there are several.
    if (list_size(map_get(table, key)) < 2)
        texts_add_once(map_get(table, key), member);
    g_free(key);
    g_free(member);
}

static bool has_several(const Map *table, const char *key) {
    return list_size(map_get(table, key)) > 1;
}

SiblingFiles *siblings_new(void) {
    return NEW(SiblingFiles, map_owning(g_ptr_array_unref), map_owning(g_ptr_array_unref));
}

void siblings_add(SiblingFiles *siblings, const char *path) {
    g_autoptr(GBytes) contents = file_read_input(path, MAX_JSON_BYTES, NULL);
    g_autoptr(json_t) document = contents ? parse(contents, NULL) : NULL;
    note(siblings->folders_by_stem, input_stem(path), folder_of(path));
    note(siblings->files_by_commands, commands_in(json_object_get(document, "results")),
         g_canonicalize_filename(path, NULL));
}

void siblings_free(SiblingFiles *siblings) {
    map_free(siblings->folders_by_stem);
    map_free(siblings->files_by_commands);
    g_free(siblings);
}

// What one file's names stand for.
typedef struct {
    char *stem;
    char *label;           // the config that the file as a whole would be of
    const char *parameter; // the one whose values are configs, if any
    bool commands_are_configs;
    bool is_lone;
} Layout;

static void layout_clear(Layout *layout) {
    g_free(layout->stem);
    g_free(layout->label);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

static char *label_of(const char *path, const char *stem, const SiblingFiles *siblings) {
    g_autofree char *folder = folder_of(path);
    bool by_folder = config_name_sense(stem) == NAME_SAYS_NOTHING &&
                     (config_name_is_label(folder) ||
                      (siblings && has_several(siblings->folders_by_stem, stem)));
    return g_strdup(by_folder ? folder : stem);
}

static const char *config_parameter(const json_t *commands) {
    for (size_t i = 0; i < json_array_size(commands); i++) {
        const char *name = NULL;
        json_t *value = NULL;
        json_object_foreach (json_object_get(json_array_get(commands, i), "parameters"), name,
                             value)
            if (config_name_is_label(text_or(json_string_value(value), "")) ||
                text_has(name, "mitig"))
                return name;
    }
    return NULL;
}

static Layout layout_of(const char *path, const json_t *commands, const SiblingFiles *siblings) {
    Layout layout = {input_stem(path), .is_lone = json_array_size(commands) == 1};
    layout.label = label_of(path, layout.stem, siblings);
    g_autofree char *lines = commands_in(commands);
    bool has_label = false;
    for (size_t i = 0; i < json_array_size(commands); i++)
        has_label |=
            config_name_is_label(text_or(json_text_at(json_array_get(commands, i), "command"), ""));
    // The same real commands in another file were run again in another state of the machine.
    bool file_is_config = config_name_is_label(layout.label) ||
                          (siblings && has_several(siblings->files_by_commands, lines) &&
                           strpbrk(lines, " /") && config_name_sense(lines) == NAME_SAYS_NOTHING);
    layout.commands_are_configs = has_label || (!layout.is_lone && !file_is_config);
    layout.parameter =
        has_label || (file_is_config && !layout.is_lone) ? NULL : config_parameter(commands);
    return layout;
}

// NULL when the text does not hold that word.
static char *replace_word(const char *text, const char *word, const char *replacement) {
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_autofree char *pattern = g_strdup_printf("(?<![[:alnum:]])%s(?![[:alnum:]])", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    return regex && g_regex_match(regex, text, 0, NULL)
               ? g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL)
               : NULL;
}

// Returns the test's title, and gives the config.
static char *name_command(const Layout *layout, const json_t *command, const char **config) {
    const char *line = json_text_at(command, "command");
    const char *value =
        layout->parameter ? json_text_at(json_object_get(command, "parameters"), layout->parameter)
                          : NULL;
    if (text_or(value, NULL)) {
        *config = value;
        g_autofree char *hole = g_strdup_printf("{%s}", layout->parameter);
        char *title = replace_word(line, value, hole);
        return title ? title : g_strdup(line);
    }
    *config = layout->commands_are_configs ? line : layout->label;
    if (!layout->commands_are_configs || !layout->is_lone)
        return g_strdup(layout->commands_are_configs ? layout->stem : line);
    g_autofree char *rest = replace_word(layout->stem, line, "");
    g_autofree char *slug = slug_of(text_or(rest, "-"));
    return g_strdup(rest && strpbrk(rest, G_CSET_a_2_z G_CSET_A_2_Z) ? slug : "unnamed");
}

static bool add_times(Result *result, Series *series, const json_t *command) {
    const json_t *times = json_object_get(command, "times");
    const json_t *codes = json_object_get(command, "exit_codes");
    const Origin *origin = result_origin(result, &(Origin){0});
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

static bool add_command(Result *result, const json_t *command, const Layout *layout) {
    if (!text_or(json_text_at(command, "command"), NULL))
        return false;
    const char *config = NULL;
    g_autofree char *title = name_command(layout, command, &config);
    // The same command twice is two configs: it is how people measure their noise.
    int position =
        layout->commands_are_configs && !layout->parameter ? (int)result->runs->len + 1 : 1;
    g_autoptr(Settings) settings = record_adopt(&settings_codec, &(Settings){.position = position});
    const Run *run = result_run(
        result, &(Run){.system = UNKNOWN_SYSTEM, .config = config, .settings = settings});
    g_autofree char *id = slug_of_test("command", title);
    Test pattern = {
        .id = id, .title = title, .unit = "s", .better = BETTER_LOWER, .imported = true};
    Test *test = result_test(result, &pattern, run, NULL);
    return add_times(result, result_series(result, test, run, NULL), command);
}

bool read_hyperfine(const char *path, GBytes *contents, const SiblingFiles *siblings,
                    Result *result, GError **error) {
    json_error_t cause;
    g_autoptr(json_t) document = parse(contents, &cause);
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
    g_auto(Layout) layout = layout_of(path, commands, siblings);
    g_autofree char *lines = commands_in(commands);
    if (layout.is_lone && layout.commands_are_configs && siblings &&
        has_several(siblings->files_by_commands, lines) && !text_has(layout.stem, lines))
        warn(result->warnings, "repeated",
             "Several files give no command but '%s', and were taken to time the same work. If "
             "they do not, name them as in build-%s.json.",
             lines, lines);
    for (size_t i = 0; i < count; i++)
        if (!add_command(result, json_array_get(commands, i), &layout))
            return refuse(error,
                          "%s: results[%zu] lacks a 'command', or numbers under 'times'. Export it "
                          "again with hyperfine's --export-json.",
                          path, i);
    return true;
}
