#include "switch/expectation.h"

#include "base/text.h"
#include "machine/mechanism.h"
#include "machine/state.h"
#include "switch/preset.h"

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

static char *left_on_by_off(const json_t *names) {
    GString *left = g_string_new("");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const Mechanism *mechanism = mechanism_find(json_text_in(names, i));
        // Firmware can lock the GDS microcode on.
        if (mechanism && !text_is(mechanism->name, "gds-microcode"))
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
    if (text_is(preset, "force-pti") && !json_has_text(names, "pti"))
        return g_strdup("page table isolation does not show");
    if (text_is(preset, "nosmt") && text_is(json_text_at(state, "smt"), "on"))
        return g_strdup("SMT is still on");
    return text_is(preset, "off") ? left_on_by_off(names) : NULL;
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
