#include "machine/parameter_faults.h"

#include "machine/cmdline.h"

#define VECTOR "no_(?:user_kernel|user_user|guest_host|guest_guest|cross_thread)"
#define TRUTH "[01yYnNtTfF].*|[oO][nNfF].*"
#define X86 "x86_64"
#define ARM "aarch64"

// After Documentation/admin-guide/kernel-parameters.txt, and the functions that parse them.
typedef struct {
    const char *name, *architecture;
    const char *values;   // with spaces between them; "" for a parameter that takes none
    const char *pattern;  // for those, if they combine
    const char *file;     // a kernel without it does not know the parameter
    const char *mistaken; // a pattern for other names that people give it
} Parameter;

// clang-format off
static const Parameter parameters[] = {
    {"mitigations", NULL, "off auto auto,nosmt", "(?=.)(off|auto,nosmt|auto|)(," VECTOR ")*",
     .mistaken = "nomitigations?|spectre|nospectre|nospec"},
    {"nosmt", NULL, "force", ".*", .mistaken = "no_smt|smt"},
    {"pti", X86, "on off auto", .file = "meltdown", .mistaken = "kpti|kaiser|meltdown"},
    {"nopti", X86, "", .file = "meltdown", .mistaken = "no_pti|nokpti"},
    {"kpti", ARM, "0 1", TRUTH, "meltdown", "pti|nopti|meltdown"},
    {"nospectre_v1", X86, "", .file = "spectre_v1", .mistaken = "spectre_v1"},
    {"spectre_v2", X86, "on off auto retpoline retpoline,generic retpoline,lfence retpoline,amd "
     "eibrs eibrs,lfence eibrs,retpoline ibrs", .file = "spectre_v2",
     .mistaken = "retpolines?|noretpolines?"},
    {"nospectre_v2", X86, "", .file = "spectre_v2"},
    {"nospectre_v2", ARM, "", .file = "spectre_v2", .mistaken = "spectre_v2"},
    {"spectre_v2_user", X86, "on off auto prctl prctl,ibpb seccomp seccomp,ibpb",
     .file = "spectre_v2", .mistaken = "stibp|nostibp"},
    {"spectre_bhi", X86, "on off vmexit", .file = "spectre_v2", .mistaken = "bhi|nospectre_bhb"},
    {"nospectre_bhb", ARM, "", .file = "spectre_v2", .mistaken = "spectre_bh[ib]"},
    {"spec_store_bypass_disable", X86, "on off auto prctl seccomp", .file = "spec_store_bypass",
     .mistaken = "spec_store_bypass|ssbd?|spectre_v4"},
    {"nospec_store_bypass_disable", X86, "", .file = "spec_store_bypass"},
    {"ssbd", ARM, "force-on force-off kernel", .file = "spec_store_bypass",
     .mistaken = "(no)?spec_store_bypass(_disable)?"},
    {"l1tf", X86, "off flush flush,nowarn flush,nosmt full full,force", .file = "l1tf",
     .mistaken = "nol1tf|l1ft|lltf"},
    {"mds", X86, "off full full,nosmt", .file = "mds", .mistaken = "nomds|msd"},
    {"tsx_async_abort", X86, "off full full,nosmt", .file = "tsx_async_abort", .mistaken = "taa"},
    {"mmio_stale_data", X86, "off full full,nosmt", .file = "mmio_stale_data", .mistaken = "mmio"},
    {"reg_file_data_sampling", X86, "on off", .file = "reg_file_data_sampling", .mistaken = "rfds"},
    {"tsa", X86, "on off user vm", .file = "tsa"},
    {"srbds", X86, "off", .file = "srbds", .mistaken = "srdbs|sbrds"},
    {"gather_data_sampling", X86, "off force", .file = "gather_data_sampling",
     .mistaken = "gds|downfall"},
    {"retbleed", X86, "off auto unret ibpb stuff nosmt force",
     "((off|auto|unret|ibpb|stuff|nosmt|force)(,|$))+", .file = "retbleed"},
    {"spec_rstack_overflow", X86, "off microcode safe-ret ibpb ibpb-vmexit",
     .file = "spec_rstack_overflow", .mistaken = "srso|inception"},
    {"indirect_target_selection", X86, "on off vmexit stuff force",
     .file = "indirect_target_selection", .mistaken = "its"},
    {"vmscape", X86, "off ibpb force", .file = "vmscape"},
    {"kvm.nx_huge_pages", X86, "off force auto never", .pattern = TRUTH "|force|auto|never"},
    {"kvm_intel.vmentry_l1d_flush", X86, "auto never cond always", .file = "l1tf"},
    {0},
};

// Values that came later than their parameter. Vendors add them to older kernels, so a text that
// shows one at work outweighs the version.
static const struct {
    const char *words, *since, *shown_by;
} late_values[] = {
    {"mitigations=.*no_.*", VECTORS_SINCE, NULL},
    {"retbleed=.*stuff.*", "6.2", "retbleed=*Stuffing*"},
    {"spectre_bhi=vmexit", "6.11", "spectre_bhi=*BHI: Vulnerable, KVM: SW loop*"},
    {"spectre_bhi=.*", "6.9", "spectre_bhi=*BHI: *"},
};

// Words that lose to others, in whichever order they stand.
static const struct {
    const char *words, *winners;
    const char *until; // the first kernel on which they no longer do
} overridden[] = {
    {"spectre_v2=(?!off).*", "nospectre_v2", NO_KERNEL},
    {"spec_store_bypass_disable=(?!off).*", "nospec_store_bypass_disable", NO_KERNEL},
    {"(spectre_v2_user|spectre_bhi|indirect_target_selection)=(?!off).*|retbleed=stuff",
     "nospectre_v2|spectre_v2=off", NO_KERNEL},
    {"retbleed=stuff", "spectre_v2=e?ibrs.*", NO_KERNEL},
    {"spectre_v2_user=(?!on).*", "spectre_v2=on", NO_KERNEL},
    {"(?!mitigations|pti|kpti|nosmt)\\w+=(?!.*off).*", "mitigations=off", VECTORS_SINCE},
    {"l1tf=off", "mitigations=auto,nosmt", VECTORS_SINCE},
};
// clang-format on

#define FOR_EACH_PARAMETER(each, machine)                                                          \
    for (const Parameter *(each) = parameters; (each)->name; (each)++)                             \
        if (text_is(text_or((each)->architecture, machine), machine))

// Short names are left alone, since "pci" and "tsc" are no slips for "pti" and "tsa".
static char *wrong_name(const char *name, const char *architecture) {
    enum { LETTERS_FOR_A_SLIP = 7 };
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const Parameter *nearest = NULL;
    size_t least = strlen(name) / LETTERS_FOR_A_SLIP + (strlen(name) >= 11) + 1;
    FOR_EACH_PARAMETER (each, architecture) {
        size_t distance = each->mistaken && text_matches_whole(lower, each->mistaken)
                              ? 0
                              : text_distance(name, each->name);
        nearest = distance < least ? each : nearest;
        least = MIN(least, distance);
    }
    return nearest
               ? g_strdup_printf("the kernel has no parameter of that name. Did you mean %s%s?",
                                 nearest->name,
                                 *nearest->values && !text_is(nearest->name, "nosmt") ? "=" : "")
               : NULL;
}

static char *wrong_value(const Parameter *parameter, const char *value) {
    g_autofree char *any = g_strdelimit(g_strdup(parameter->values), " ", '|');
    g_autofree char *listed = text_substitute(parameter->values, " ", " | ");
    // Early parameters that take no value ignore one.
    if (!*parameter->values || text_matches_whole(value, text_or(parameter->pattern, any)))
        return NULL;
    return g_strdup_printf("the kernel does not know that value. It knows these: %s.", listed);
}

// mitigations_parse_cmdline applies the items up to the first that it does not know.
static char *unknown_vector(const char *word, const State *state) {
    return state_kernel_has(state, VECTORS_SINCE)
               ? text_find(word, "^mitigations=(?>off|auto,nosmt|auto|)(?>(?:," VECTOR
                                 "(?=,|$))*),([^,]+)")
               : NULL;
}

static char *too_new(const Parameter *parameter, const char *word, const State *state) {
    const TextMap *files = state->vulnerabilities;
    if (parameter->file && map_size(files) > 0 && !map_get(files, parameter->file))
        return g_strdup_printf("this kernel is too old to know %s. Update it.", parameter->file);
    for (size_t i = 0; state_kernel_has(state, "0") && i < G_N_ELEMENTS(late_values); i++)
        if (text_matches_whole(word, late_values[i].words) &&
            !state_kernel_has(state, late_values[i].since) &&
            !(late_values[i].shown_by && rule_match(late_values[i].shown_by, files, NULL)))
            return g_strdup_printf("it needs Linux %s, and this is %s.", late_values[i].since,
                                   state->kernel);
    return NULL;
}

// The order of these has changed between kernels, so the state tells which one won.
static char *lost_over_pti(const char *word, const State *state) {
    bool is_on = texts_have(state->mechanisms, "pti");
    char *winner = NULL;
    if (text_is(word, "pti=on") &&
        text_is(map_get(state->vulnerabilities, "meltdown"), "Vulnerable"))
        winner = cmdline_matching(state->cmdline, "nopti|mitigations=off");
    else if (text_is(word, "nopti") && is_on)
        winner = cmdline_matching(state->cmdline, "pti=on");
    if (winner)
        text_replace(&winner, g_strdup_printf("'%s' overrides it.", winner));
    return winner;
}

static char *overridden_by(const Parameter *parameter, const char *word, GStrv later,
                           const State *state) {
    for (size_t i = 0; i < G_N_ELEMENTS(overridden); i++) {
        g_autofree char *winner = cmdline_matching(state->cmdline, overridden[i].winners);
        if (winner && text_matches_whole(word, overridden[i].words) &&
            (text_is(overridden[i].until, NO_KERNEL) ||
             (state_kernel_has(state, "0") && !state_kernel_has(state, overridden[i].until))))
            return g_strdup_printf("'%s' overrides it, wherever that stands.", winner);
    }
    // These items stay in force whatever follows, and attack vectors add up.
    if (text_matches(word, "nosmt|^l1tf=full|,no_|^no|force"))
        return NULL;
    g_autofree char *name = g_strndup(word, strcspn(word, "=") + 1);
    const char *last = word;
    for (; *later; later++) {
        if (!g_str_has_prefix(*later, name) ||
            text_matches_whole(*later, "retbleed=(nosmt|force|,)+"))
            continue;
        g_autofree char *fault = wrong_value(parameter, *later + strlen(name));
        last = fault ? last : *later;
    }
    return text_is(last, word) ? NULL : g_strdup_printf("the later '%s' overrides it.", last);
}

// md_clear_update_mitigation
static char *switched_back_on(const char *word, const State *state) {
    g_autoptr(GString) others = g_string_new("");
    bool is_back_on = false;
    FOR_EACH_VULNERABILITY (each) {
        if (each->family != FAMILY_BUFFERS || text_is(each->name, "tsa") ||
            !text_has(map_get(state->vulnerabilities, each->file), "Clear "))
            continue;
        g_autofree char *given = cmdline_matching(state->cmdline, each->off.x86_64);
        is_back_on |= text_is(word, each->off.x86_64);
        if (!given)
            text_append_item(others, " ", "%s", each->off.x86_64);
    }
    g_autofree char *all_off = cmdline_matching(state->cmdline, "mitigations=off");
    return is_back_on && !all_off && others->len > 0
               ? g_strdup_printf("other mitigations clear the same buffers, and switch it back on. "
                                 "It needs '%s' too.",
                                 others->str)
               : NULL;
}

static char *fault_of(const char *word, GStrv later, const State *state, const char *architecture) {
    g_auto(GStrv) parts = g_strsplit(word, "=", 2);
    const Parameter *parameter = NULL;
    FOR_EACH_PARAMETER (each, architecture)
        parameter = text_is(each->name, parts[0]) ? each : parameter;
    if (!parameter && text_has(word, ",mitigations="))
        return g_strdup("parameters need a space between them, and not a comma.");
    if (!parameter)
        return wrong_name(parts[0], architecture);
    char *fault = text_is(parts[1], "...") ? NULL : wrong_value(parameter, text_or(parts[1], ""));
    fault = fault ? fault : too_new(parameter, word, state);
    fault = fault ? fault : overridden_by(parameter, word, later, state);
    fault = fault ? fault : lost_over_pti(word, state);
    if (!fault && text_is(word, "spectre_v2=eibrs") &&
        rule_match("spectre_v2=Mitigation: Retpolines*", state->vulnerabilities, NULL))
        return g_strdup("this CPU has no enhanced IBRS, so the kernel chose by itself.");
    return fault ? fault : switched_back_on(word, state);
}

void parameter_faults_add(Warnings *notes, const State *state, const char *architecture) {
    if (!text_is(architecture, X86) && !text_is(architecture, ARM))
        return;
    g_auto(GStrv) typed = cmdline_words(state->cmdline);
    g_auto(GStrv) words = g_strdupv(typed);
    // The kernel takes off quotes, and reads '-' in a name as '_'.
    for (GStrv word = words; *word; word++) {
        text_replace(word, text_substitute(*word, "\"", ""));
        for (char *at = *word; *at && *at != '='; at++)
            if (*at == '-')
                *at = '_';
    }
    for (size_t i = 0; words[i]; i++) {
        g_autofree char *item = unknown_vector(words[i], state);
        g_autofree char *fault =
            *words[i] && !item ? fault_of(words[i], words + i + 1, state, architecture) : NULL;
        if (item)
            warn(notes, "parameter",
                 "'%s' on the kernel's command line works only up to '%s', which is no attack "
                 "vector.",
                 typed[i], item);
        if (fault)
            warn(notes, "parameter", "'%s' on the kernel's command line does nothing: %s", typed[i],
                 fault);
    }
}
