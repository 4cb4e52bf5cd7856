#include "switch/preset.h"

#include "base/list.h"
#include "base/text.h"
#include "machine/exposure.h"
#include "machine/mechanism.h"

#ifdef __aarch64__
static const bool is_arm = true;
#else
static const bool is_arm = false;
#endif

static void preset_free(Preset *preset) {
    g_free(preset->name);
    g_free(preset->title);
    g_free(preset->parameters);
    g_free(preset);
}

static Preset *add(GPtrArray *presets, const char *name, const char *title,
                   const char *parameters) {
    Preset *preset = g_new(Preset, 1);
    *preset = (Preset){g_strdup(name), g_strdup(title), g_strdup(parameters), NULL};
    g_ptr_array_add(presets, preset);
    return preset;
}

static void add_attack_vectors(GPtrArray *presets) {
    for (const char *const *path = attack_paths; *path; path++) {
        g_autofree char *name = g_strconcat("no-", *path, NULL);
        g_autofree char *title = g_strdup_printf("Leave the %s path open (Linux 6.17)", *path);
        g_autofree char *parameters =
            g_strdelimit(g_strconcat("mitigations=auto,", name, NULL), "-", '_');
        add(presets, name, title, parameters);
    }
}

GPtrArray *presets_list(void) {
    GPtrArray *presets = list_owning(preset_free);
    add(presets, "ssbd", "Speculative Store Bypass Disable for the workload", NULL);
    add(presets, "stibp", "STIBP and IBPB for the workload", NULL);
    add(presets, "hardened-build",
        is_arm ? "Built-in workloads with SLS barriers, PAC and BTI"
               : "Built-in workloads with retpolines and return thunks",
        NULL);
    add(presets, "default", "The kernel's own choice of mitigations", "");
    // arm64 keeps page table isolation for KASLR's sake, unless it is named.
    add(presets, "off", "All optional mitigations off",
        is_arm ? "mitigations=off kpti=0" : "mitigations=off");
    add(presets, "nosmt", "The default, with SMT off", "nosmt");
    add(presets, "force-pti", "Page table isolation, needed or not", is_arm ? "kpti=1" : "pti=on");
    for (const Mechanism *each = mechanism_table; each < mechanism_table + mechanism_count;
         each++) {
        const char *parameters = mechanism_off_parameters(each);
        g_autofree char *name = g_strconcat("no-", each->name, NULL);
        g_autofree char *title = g_strconcat("Without ", each->title, NULL);
        if (parameters)
            add(presets, name, title, parameters)->mechanism = each->name;
    }
    if (!is_arm)
        add_attack_vectors(presets);
    return presets;
}

const Preset *preset_find(const GPtrArray *presets, const char *name) {
    FOR_EACH (const Preset, preset, presets)
        if (text_is(preset->name, name))
            return preset;
    return NULL;
}

json_t *preset_settings(const char *name) {
    g_autoptr(GPtrArray) presets = presets_list();
    const Preset *preset = preset_find(presets, name);
    if (!preset)
        return NULL;
    if (preset->parameters)
        return json_pack("{ss}", "preset", name);
    return json_pack("{sb}", text_is(name, "hardened-build") ? "hardened" : name, true);
}
