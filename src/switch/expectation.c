#include "switch/expectation.h"

#include "base/text.h"
#include "machine/mechanism.h"
#include "machine/state.h"
#include "switch/preset.h"

#include <string.h>

// Parameters of the user's own may rightly undo part of a preset.
static const char *pure_preset(const Config *config) {
    return json_object_get(config->settings, "cmdline") ? NULL
                                                        : json_text_at(config->settings, "preset");
}

static const char *removed_mechanism(const char *name) {
    g_autoptr(GPtrArray) presets = presets_list();
    const Preset *preset = preset_find(presets, name);
    return preset ? preset->mechanism : NULL;
}

// Firmware can lock the GDS microcode on, and newer arm64 kernels always clear the branch history.
static bool may_outlast_off(const char *name, const json_t *state) {
    const char *branches = json_text_at(json_object_get(state, "vulnerabilities"), "spectre_v2");
    return text_is(name, "gds-microcode") ||
           (text_is(name, "bhb-clear") && !text_has(branches, "BHI") &&
            text_has(json_text_at(state, "cmdline"), "mitigations=off"));
}

// An older kernel rejects the whole parameter, and so keeps its defaults.
static bool lacks_attack_vectors(const json_t *state) {
    const char *cmdline = text_or(json_text_at(state, "cmdline"), "");
    return g_regex_match_simple("(^| )mitigations=\\S*no_(user|guest|cross)_", cmdline, 0, 0) &&
           strverscmp(text_or(json_text_at(state, "kernel"), ""), "6.17") < 0;
}

static char *left_on_by_off(const json_t *state) {
    const json_t *names = json_object_get(state, "mechanisms");
    GString *left = g_string_new("");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const Mechanism *mechanism = mechanism_find(json_text_in(names, i));
        if (mechanism && !may_outlast_off(mechanism->name, state))
            text_append_item(left, ", ", "%s", mechanism->name);
    }
    if (left->len > 0)
        g_string_prepend(left, "it still pays for ");
    return text_finish(left);
}

char *expectation_unmet(const Config *config, const json_t *state) {
    const char *preset = pure_preset(config);
    const json_t *names = json_object_get(state, "mechanisms");
    const char *removed = removed_mechanism(preset);
    if (removed && json_has_text(names, removed))
        return g_strdup_printf("it still pays for %s", removed);
    if (lacks_attack_vectors(state))
        return g_strdup_printf("attack vectors need Linux 6.17, and this is %s",
                               json_text_at(state, "kernel"));
    if (text_is(preset, "force-pti") && !json_has_text(names, "pti"))
        return g_strdup("page table isolation does not show");
    if (text_is(preset, "nosmt") && text_is(json_text_at(state, "smt"), "on"))
        return g_strdup("SMT is still on");
    return text_is(preset, "off") ? left_on_by_off(state) : NULL;
}

bool expectation_is_conclusive(const Config *config) {
    const char *preset = pure_preset(config);
    return text_is(preset, "off") || text_is(preset, "nosmt") || text_is(preset, "force-pti");
}

char *expectation_of_exposure(const Config *config, const json_t *state) {
    const char *preset = json_text_at(config->settings, "preset");
    const char *removed = removed_mechanism(preset);
    GString *exposed = g_string_new("");
    const char *file = NULL;
    json_t *text = NULL;
    json_object_foreach (json_object_get(state, "vulnerabilities"), file, text) {
        g_autoptr(json_t) guards = state_mechanisms_for(state, file, false);
        g_autoptr(json_t) for_guests = state_mechanisms_for(state, file, true);
        json_array_extend(guards, for_guests);
        bool affected = !text_is(json_string_value(text), "Not affected");
        if (text_is(preset, "off") ? affected : removed && json_has_text(guards, removed))
            text_append_item(exposed, ", ", "%s", file);
    }
    if (preset && !removed && g_str_has_prefix(preset, "no-"))
        text_append_item(exposed, ", ", "the %s attack path", preset + 3);
    g_autofree char *own = json_join(json_object_get(config->settings, "cmdline"), " ");
    if (*own)
        text_append_item(exposed, ", ", "whatever '%s' switches off", own);
    if (json_object_get(config->settings, "kernel"))
        text_append_item(exposed, ", ", "whatever that kernel lacks");
    return text_finish(exposed);
}
