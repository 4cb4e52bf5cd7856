#include "switch/config.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "switch/preset.h"

#include <string.h>

static void config_free(Config *config) {
    g_free(config->name);
    json_decref(config->settings);
    g_free(config);
}

bool config_needs_boot(const Config *config) {
    return json_object_get(config->settings, "preset") ||
           json_object_get(config->settings, "cmdline") ||
           json_object_get(config->settings, "kernel");
}

static bool set_switch(json_t *settings, const char *key, const char *value, GError **error) {
    bool on = g_ascii_strcasecmp(value, "on") == 0;
    if (!on && g_ascii_strcasecmp(value, "off") != 0)
        return refuse(error, "%s takes 'on' or 'off', not '%s'", key, value);
    json_object_set_new(settings, key, json_boolean(on));
    return true;
}

static bool add_variable(json_t *settings, const char *key, const char *value, GError **error) {
    g_auto(GStrv) parts = g_strsplit(value, "=", 2);
    if (!parts[0] || !*parts[0] || !parts[1])
        return refuse(error, "env takes NAME=VALUE, as in env=THREADS=4");
    json_object_set_new(json_member(settings, key, json_object), parts[0], json_string(parts[1]));
    return true;
}

static bool add_text(json_t *settings, const char *key, const char *value, GError **error) {
    if (!value[strspn(value, " ")])
        return refuse(error, "%s needs a value", key);
    json_array_append_new(json_member(settings, key, json_array), json_string(value));
    return true;
}

static bool add_preference(json_t *settings, const char *key, const char *value, GError **error) {
    return g_regex_match_simple("\\A[\\w.-]+=[^\\n]*\\z", value, 0, 0)
               ? add_text(settings, key, value, error)
               : refuse(error, "pref takes NAME=VALUE, as in "
                               "pref=javascript.options.spectre.index_masking=false");
}

static bool set_path(json_t *settings, const char *key, const char *value, GError **error) {
    if (!*value)
        return refuse(error, "%s needs a file", key);
    json_object_set_new(settings, key, json_string(value));
    return true;
}

static bool apply_setting(json_t *settings, const char *setting, GError **error) {
    static const struct {
        const char *key;
        bool (*apply)(json_t *settings, const char *key, const char *value, GError **error);
    } keys[] = {
        {"cmdline", add_text},    {"env", add_variable}, {"cflags", add_text},
        {"pref", add_preference}, {"kernel", set_path},  {"smt", set_switch},
        {"ssbd", set_switch},     {"stibp", set_switch},
    };
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (text_is(parts[0], keys[i].key))
            return keys[i].apply(settings, keys[i].key, text_or(parts[1], ""), error);
        g_ptr_array_add(known, (char *)keys[i].key);
    }
    g_autofree char *suggestion = text_suggestion(parts[0], known);
    g_autofree char *all = text_name_some(known, known->len);
    return refuse(error, "unknown setting '%s'.%s The settings are %s.", parts[0], suggestion, all);
}

static bool refuse_unknown_preset(const char *name, GError **error) {
    g_autoptr(GPtrArray) presets = presets_list();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Preset, preset, presets)
        g_ptr_array_add(names, preset->name);
    g_autofree char *suggestion = text_suggestion(name, names);
    return refuse(error,
                  "unknown preset.%s 'mitibench list' shows them all; '-c %s:' names the machine "
                  "as it is.",
                  suggestion, name);
}

static bool check_name(const char *name, GError **error) {
    g_autofree char *printable = text_printable(name);
    if (!*name || !text_is(name, printable) || g_utf8_strlen(name, -1) > MAX_CONFIG_NAME)
        return refuse(error, "a config's name is 1 to %d printable characters", MAX_CONFIG_NAME);
    return true;
}

static bool add_argument(GPtrArray *configs, const char *argument, GError **error) {
    if (!g_utf8_validate(argument, -1, NULL))
        return refuse(error, "not valid UTF-8");
    g_auto(GStrv) parts = g_strsplit(argument, ":", 2);
    const char *name = text_or(parts[0], "");
    if (!check_name(name, error))
        return false;
    const char *setting = parts[1];

    FOR_EACH (Config, earlier, configs) {
        if (!text_is(earlier->name, name))
            continue;
        if (!setting || !*setting)
            return refuse(error, "named twice. To compare like with like, use '-c a: -c b:'.");
        return apply_setting(earlier->settings, setting, error);
    }
    if (configs->len == MAX_CONFIGS)
        return refuse(error, "more than the limit of %d configs", MAX_CONFIGS);

    json_t *settings = text_is(setting, "") ? NULL : preset_settings(name);
    if (!settings && !setting)
        return refuse_unknown_preset(name, error);
    Config *config = g_new(Config, 1);
    *config = (Config){g_strdup(name), settings ? settings : json_object()};
    g_ptr_array_add(configs, config);
    return !setting || !*setting || apply_setting(config->settings, setting, error);
}

GPtrArray *configs_parse(char *const *arguments, GError **error) {
    g_autoptr(GPtrArray) configs = list_owning(config_free);
    for (; *arguments; arguments++)
        if (!add_argument(configs, *arguments, error)) {
            g_prefix_error(error, "config '%s': ", *arguments);
            return NULL;
        }
    return g_steal_pointer(&configs);
}
