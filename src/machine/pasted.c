#include "machine/pasted.h"

#include "base/json.h"
#include "machine/vulnerability.h"

#define CPU_FILES "/sys/devices/system/cpu/"

enum { LONGEST_NAME = 60, MOST_FIELDS = 1000 };

static char *replace_all(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

// Under this key, which no field can have, stands a vulnerability that was given two states.
#define CONFLICT ":"

// The first of each name is kept, since lscpu repeats some for a hybrid CPU.
static void add_field(TextMap *fields, const char *name, const char *value) {
    g_autofree char *last = g_path_get_basename(name);
    g_autofree char *lower = g_strstrip(g_ascii_strdown(last, -1));
    char *key = lower + (g_str_has_prefix(lower, "vulnerability ") ? strlen("vulnerability ") : 0);
    key[strcspn(key, ":")] = '\0';
    g_autofree char *trimmed = g_strstrip(g_strdup(value));
    const char *earlier = map_get(fields, g_strdelimit(key, " ", '_'));
    g_autofree char *before = earlier ? replace_all(earlier, "[:;]", "") : NULL;
    g_autofree char *now = replace_all(trimmed, "[:;]", "");
    if (before && vulnerability_find(key) && !text_is(before, now))
        text_map_put(fields, CONFLICT, key);
    if (!earlier && map_size(fields) < MOST_FIELDS)
        text_map_put(fields, key, trimmed);
}

static void read_json(const json_t *list, TextMap *fields) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        if (json_text_at(item, "field") && json_text_at(item, "data"))
            add_field(fields, json_text_at(item, "field"), json_text_at(item, "data"));
        read_json(json_object_get(item, "children"), fields);
    }
}

// In a terminal, lscpu cuts a long value at the last column, even inside a word, and goes on under
// the value's start.
static void join_wrapped_lines(GStrv lines, Texts *joined) {
    size_t widest = 0;
    for (GStrv line = lines; *line; line++)
        widest = strstr(*line, ":  ") ? MAX(widest, strlen(g_strchomp(*line))) : widest;
    g_autoptr(GString) whole = g_string_new("");
    size_t value_column = 0;
    size_t last_length = 0;
    for (GStrv line = lines; *line; last_length = strlen(*line++)) {
        size_t indent = strspn(g_strchomp(*line), " ");
        if (value_column > 0 && indent >= value_column) {
            bool is_cut_in_word = last_length >= widest && indent == value_column;
            g_string_append(g_string_append(whole, is_cut_in_word ? "" : " "), *line + indent);
            continue;
        }
        texts_add(joined, whole->str);
        g_string_assign(whole, *line);
        const char *colon = strstr(*line, ": ");
        value_column = colon ? (size_t)(colon + 1 - *line) + strspn(colon + 1, " ") : 0;
    }
    texts_add(joined, whole->str);
}

static void read_lines(const char *text, TextMap *fields) {
    g_autofree char *plain = replace_all(text, "\\x{a0}", " ");
    g_auto(GStrv) lines = text_lines(plain);
    g_autoptr(Texts) joined = texts_new();
    join_wrapped_lines(lines, joined);
    FOR_EACH (char, line, joined) {
        char *colon = strchr(line, ':');
        if (!colon)
            continue;
        *colon = '\0';
        add_field(fields, line + strspn(line, "> \t"), colon + 1);
    }
}

static bool is_vulnerability(const MapEntry *field) {
    if (vulnerability_find(field->key))
        return true;
    size_t length = strlen(field->key);
    return length > 0 && length <= LONGEST_NAME &&
           strspn(field->key, G_CSET_a_2_z G_CSET_DIGITS "_") == length &&
           g_regex_match_simple(
               "^(Mitigation\\b|Vulnerable|Not affected|Unknown[:;] |KVM: |Processor vulnerable)",
               field->value, 0, 0);
}

// lscpu turns the colon after "Mitigation" into a semicolon, and drops the later ones.
static char *kernel_text(const char *shown) {
    if (!g_str_has_prefix(shown, "Mitigation;"))
        return g_strdup(shown);
    return replace_all(shown,
                       "(?|^(Mitigation);|(?<=[;,] )(PBRSB-eIBRS|BHI|KVM|VMX)(?= )|(IBPB|STIBP)"
                       "(?= (?:conditional|always-on|disabled|forced)))",
                       "\\1:");
}

static void describe_cpu(const TextMap *fields, TextMap *files) {
    static const char *const names[][2] = {
        {"vendor_id", "vendor_id"}, {"cpu_family", "cpu family"},
        {"model", "model"},         {"model_name", "model name"},
        {"stepping", "stepping"},   {"microcode_version", "microcode"},
        {"flags", "flags"}};
    GString *cpuinfo = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (map_get(fields, names[i][0]))
            g_string_append_printf(cpuinfo, "%s\t: %s\n", names[i][1],
                                   (const char *)map_get(fields, names[i][0]));
    text_map_take(files, "/proc/cpuinfo", text_finish(cpuinfo));
    text_map_put(files, "/mitibench/architecture", map_get(fields, "architecture"));
    text_map_put(files, CPU_FILES "online", map_get(fields, "on-line_cpu(s)_list"));
    const char *threads = map_get(fields, "thread(s)_per_core");
    if (threads)
        text_map_put(files, CPU_FILES "smt/active", text_is(threads, "1") ? "0" : "1");
}

TextMap *pasted_files(const char *text, GError **error) {
    text += g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    g_autoptr(TextMap) fields = text_map_new();
    // A prompt may stand before the JSON, and another after it.
    const char *brace = strstr(text, "\"lscpu\"") ? strchr(text, '{') : NULL;
    g_autoptr(json_t) json = brace ? json_loads(brace, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    if (brace)
        read_json(json_object_get(json, "lscpu"), fields);
    else
        read_lines(text, fields);
    if (map_get(fields, CONFLICT))
        return refuse_null(error, "it gives two states for %s. Keep the lines of one machine.",
                           (const char *)map_get(fields, CONFLICT));
    g_autoptr(TextMap) files = text_map_new();
    FOR_EACH_ENTRY (field, fields) {
        g_autofree char *path = g_strconcat(CPU_FILES "vulnerabilities/", field->key, NULL);
        if (is_vulnerability(field))
            text_map_take(files, path, kernel_text(field->value));
    }
    if (map_size(files) == 0)
        return refuse_null(error,
                           "not a tar archive, and no line in it gives a vulnerability's state. "
                           "Give what 'lscpu' prints, or a file from 'status --capture'.");
    describe_cpu(fields, files);
    return g_steal_pointer(&files);
}
