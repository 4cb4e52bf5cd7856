#include "profile/menus.h"

#include "base/error.h"
#include "base/system.h"
#include "base/text.h"
#include "machine/cpu.h"
#include "profile/xml.h"

#include <string.h>
#include <unistd.h>

#define OPTIONS "TestSettings/Option"

static const char shell_signs[] = ";&|<>()$`\\\n";

static void add_entry(json_t *entries, const char *name, const char *value) {
    json_array_append_new(entries, json_pack("[oo]", json_from_text(name), json_from_text(value)));
}

static void add_thread_counts(json_t *entries, const char *key) {
    g_autoptr(Sysroot) sysroot = sysroot_live();
    g_autoptr(json_t) cpu = cpu_describe(sysroot);
    json_int_t most = MAX(json_integer_at(cpu, key), 1);
    for (json_int_t count = 1; count < 2 * most; count *= 2)
        add_entry(entries, exact_label((double)MIN(count, most)).text,
                  exact_label((double)MIN(count, most)).text);
}

static void add_memory_sizes(json_t *entries) {
    long all = system_mebibytes();
    for (long megabytes = 32; megabytes < all; megabytes *= 2) {
        g_autofree char *name = megabytes < 1024 ? g_strdup_printf("%ldMB", megabytes)
                                                 : g_strdup_printf("%ldGB", megabytes / 1024);
        add_entry(entries, name, exact_label((double)megabytes).text);
    }
}

static const char *identifier_of(const json_t *option) {
    return text_or(xml_text(option, "Identifier"), "");
}

// A list of [name, value]. Disks and files are never offered, but must be typed.
static json_t *entries_of(const json_t *option) {
    const char *identifier = identifier_of(option);
    json_t *entries = json_array();
    if (text_is(identifier, "cpu-threads") || text_is(identifier, "cpu-physical-threads"))
        add_thread_counts(entries, text_is(identifier, "cpu-threads") ? "threads" : "cores");
    else if (text_is(identifier, "ram-capacity"))
        add_memory_sizes(entries);
    else if (text_is(identifier, "auto-disk-mount-points"))
        add_entry(entries, "Default Test Directory", "");
    bool generated = json_array_size(entries) > 0 || (g_str_has_prefix(identifier, "auto-") &&
                                                      !text_is(identifier, "auto-executable"));
    const json_t *listed = generated ? NULL : xml_all(option, "Menu/Entry");
    for (size_t i = 0; i < json_array_size(listed); i++) {
        g_autofree char *name =
            g_strstrip(g_strdup(text_or(xml_text(json_array_get(listed, i), "Name"), "")));
        const char *value = text_or(xml_text(json_array_get(listed, i), "Value"), "");
        g_autofree char *program =
            text_is(identifier, "auto-executable") ? g_find_program_in_path(value) : g_strdup("");
        bool for_windows = strcasestr(name, "windows") ||
                           (text_is(identifier, "renderer") && strcasestr(name, "direct"));
        if (program && !for_windows)
            add_entry(entries, name, value);
    }
    return entries;
}

static char *names_of(const json_t *entries) {
    GString *names = g_string_new("");
    for (size_t i = 0; i < json_array_size(entries); i++)
        text_append_item(names, "|", "%s", json_text_in(json_array_get(entries, i), 0));
    return g_string_free(names, false);
}

json_t *menus_describe(const Profile *profile) {
    json_t *menus = json_object();
    const json_t *options = profile_all(profile, OPTIONS);
    for (size_t i = 0; i < json_array_size(options); i++) {
        g_autoptr(json_t) entries = entries_of(json_array_get(options, i));
        g_autofree char *names = names_of(entries);
        json_object_set_new(menus, identifier_of(json_array_get(options, i)),
                            json_from_text(names));
    }
    return menus;
}

static char *answer_for(const Profile *profile, const json_t *option, const json_t *answers) {
    g_autofree char *repository = g_path_get_dirname(profile->identifier);
    g_autofree char *unversioned = g_strjoin("/", repository, profile->name, NULL);
    for (size_t i = json_array_size(answers); i-- > 0;) {
        g_auto(GStrv) sides = g_strsplit(text_or(json_text_in(answers, i), ""), "=", 2);
        if (!sides[0] || !sides[1])
            continue;
        char *dot = strrchr(g_strstrip(sides[0]), '.');
        if (dot)
            *dot = '\0';
        if (text_is(dot ? dot + 1 : sides[0], identifier_of(option)) &&
            (!dot || g_strv_contains(
                         (const char *[]){profile->name, unversioned, profile->identifier, NULL},
                         sides[0])))
            return g_strdup(g_strstrip(sides[1]));
    }
    return NULL;
}

static json_t *find_entry(const json_t *entries, const char *answer) {
    for (size_t part = 0; part < 2; part++)
        for (size_t i = 0; i < json_array_size(entries); i++)
            if (g_ascii_strcasecmp(json_text_in(json_array_get(entries, i), part), answer) == 0)
                return json_array_get(entries, i);
    return NULL;
}

static json_t *typed_entry(const json_t *option, const char *answer) {
    json_t *entries = json_array();
    g_auto(GStrv) sides = g_strsplit(answer, "x", 2);
    if (g_str_has_prefix(identifier_of(option), "auto-resolution") &&
        g_regex_match_simple("^\\d+ *x *\\d+$", answer, 0, 0)) {
        g_autoptr(GString) value = g_string_new(xml_text(option, "Menu/Entry/Value"));
        g_string_replace(value, "$VIDEO_WIDTH", g_strstrip(sides[0]), 0);
        g_string_replace(value, "$VIDEO_HEIGHT", g_strstrip(sides[1]), 0);
        g_autofree char *name = g_strjoinv(" x ", sides);
        add_entry(entries, name, value->str);
        return entries;
    }
    g_autofree char *quoted = text_command_line((char *const[]){(char *)answer, NULL});
    add_entry(entries, answer, quoted);
    return entries;
}

static json_t *choose(const json_t *option, const char *answer, bool batch, GError **error) {
    g_autoptr(json_t) entries = entries_of(option);
    size_t count = json_array_size(entries);
    guint64 usual = g_ascii_strtoull(text_or(xml_text(option, "DefaultEntry"), "1"), NULL, 10);
    if (!answer)
        return batch || count <= 2
                   ? json_incref(entries)
                   : json_pack("[O]", json_array_get(entries, CLAMP(usual, 1, count) - 1));
    if (find_entry(entries, answer))
        return json_pack("[O]", find_entry(entries, answer));
    if (count == 0 || text_is(identifier_of(option), "auto-disk-mount-points"))
        return typed_entry(option, answer);
    if (g_ascii_strcasecmp(answer, "all") == 0 || text_is(answer, "Test All Options"))
        return json_incref(entries);
    g_autoptr(json_t) chosen = json_array();
    g_auto(GStrv) several = text_items(answer);
    for (GStrv each = several; *each || each == several; each++)
        if (!*each || json_array_append(chosen, find_entry(entries, *each)) != 0) {
            g_autofree char *names = names_of(entries);
            return refuse_null(error, "the option '%s' has no entry '%s'. It has %s.",
                               identifier_of(option), text_or(*each, ""), names);
        }
    return g_steal_pointer(&chosen);
}

static json_t *extended(const json_t *combination, const json_t *option, const json_t *entry) {
    g_autoptr(GString) arguments = g_string_new(json_text_at(combination, "arguments"));
    g_autoptr(GString) description = g_string_new(json_text_at(combination, "description"));
    const char *name = json_text_in(entry, 0);
    g_autofree char *shown = g_strndup(name, *name ? 1 + strcspn(name + 1, "(") : 0);
    text_append_item(arguments, " ", "%s%s%s", text_or(xml_text(option, "ArgumentPrefix"), ""),
                     json_text_in(entry, 1), text_or(xml_text(option, "ArgumentPostfix"), ""));
    const char *heading = xml_text(option, "DisplayName");
    text_append_item(description, " - ", "%s%s%s", text_or(heading, ""), heading ? ": " : "",
                     g_strstrip(shown));
    return json_pack("{ss ss}", "arguments", arguments->str, "description", description->str);
}

json_t *menus_combine(const Profile *profile, const json_t *answers, bool batch, GError **error) {
    const json_t *options = profile_all(profile, OPTIONS);
    g_autoptr(json_t) combinations = json_pack("[{}]");
    for (size_t i = 0; i < json_array_size(options); i++) {
        const json_t *option = json_array_get(options, i);
        g_autofree char *answer = answer_for(profile, option, answers);
        g_autoptr(json_t) entries = choose(option, answer, batch, error);
        if (entries && json_array_size(entries) == 0)
            return json_pack("[{s{ss}}]", "asks", identifier_of(option),
                             text_or(xml_text(option, "DisplayName"), "a value"));
        if (!entries) {
            g_prefix_error(error, "%s: ", profile->identifier);
            return NULL;
        }
        if (json_array_size(combinations) * json_array_size(entries) > MAX_COMBINATIONS)
            return refuse_null(error,
                               "%s: its options make more than the limit of %d combinations. "
                               "Choose some with --set.",
                               profile->identifier, MAX_COMBINATIONS);
        g_autoptr(json_t) shorter = combinations;
        combinations = json_array();
        for (size_t outer = 0; outer < json_array_size(shorter); outer++)
            for (size_t inner = 0; inner < json_array_size(entries); inner++)
                json_array_append_new(combinations, extended(json_array_get(shorter, outer), option,
                                                             json_array_get(entries, inner)));
    }
    return g_steal_pointer(&combinations);
}

bool menus_vouch_for(const Profile *profile, const char *arguments) {
    if (!strpbrk(arguments, shell_signs))
        return true;
    g_autoptr(json_t) offered = menus_combine(profile, NULL, true, NULL);
    for (size_t i = 0; i < json_array_size(offered); i++) {
        g_autofree char *own =
            g_strdup(text_or(json_text_at(json_array_get(offered, i), "arguments"), ""));
        if (text_is(g_strstrip(own), arguments))
            return true;
    }
    return false;
}
