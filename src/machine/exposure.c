#include "machine/exposure.h"

const char *const attack_paths[] = {"user-kernel", "user-user",    "guest-host",
                                    "guest-guest", "cross-thread", NULL};

enum {
    USER_KERNEL = 1 << 0,
    USER_USER = 1 << 1,
    GUEST_HOST = 1 << 2,
    GUEST_GUEST = 1 << 3,
    CROSS_THREAD = 1 << 4,
    INTO_KERNEL = USER_KERNEL | GUEST_HOST,
    BETWEEN_TASKS = USER_USER | GUEST_GUEST | CROSS_THREAD,
    EVERY_PATH = INTO_KERNEL | BETWEEN_TASKS,
};

// The buffer leaks (MDS, TAA, MMIO, RFDS, TSA, SRBDS, GDS) are not listed, as they lie on every
// path.
static const struct {
    const char *file;
    int paths;
} narrow[] = {
    {"meltdown", USER_KERNEL},
    {"spectre_v1", USER_KERNEL},
    {"spec_store_bypass", USER_USER},
    {"l1tf", INTO_KERNEL | CROSS_THREAD},
    {"retbleed", INTO_KERNEL | CROSS_THREAD},
    {"spec_rstack_overflow", INTO_KERNEL | USER_USER | GUEST_GUEST},
    {"indirect_target_selection", INTO_KERNEL},
    {"itlb_multihit", GUEST_HOST},
    {"vmscape", GUEST_HOST},
};

static char *fields_of(const char *text, bool between_tasks) {
    g_auto(GStrv) fields = g_strsplit_set(text, ";,", -1);
    GString *kept = g_string_new("");
    for (GStrv field = fields; *field; field++)
        if ((text_has(*field, "IBPB") || text_has(*field, "STIBP")) == between_tasks)
            g_string_append(kept, *field);
    return g_string_free(kept, false);
}

// That file holds two mitigations. arm64's one hardening serves both ends.
static int branch_paths(const char *before, const char *after) {
    int paths = text_has(before, "predictor hardening") ? EVERY_PATH : 0;
    for (int between_tasks = 0; between_tasks < 2; between_tasks++) {
        g_autofree char *was = fields_of(before, between_tasks);
        g_autofree char *is = fields_of(after, between_tasks);
        if (!text_is(was, is))
            paths |= between_tasks ? BETWEEN_TASKS : INTO_KERNEL;
    }
    return paths;
}

static int paths_of(const char *file, const char *before, const char *after) {
    if (!before || !after || text_is(before, after))
        return 0;
    if (text_is(file, "spectre_v2"))
        return branch_paths(before, after);
    for (size_t i = 0; i < G_N_ELEMENTS(narrow); i++)
        if (text_is(narrow[i].file, file))
            return narrow[i].paths;
    return EVERY_PATH;
}

Texts *exposure_paths(const State *stronger, const State *weaker) {
    // Page table isolation that was forced on shows in no file.
    g_autoptr(Texts) dropped = state_extra_mechanisms(stronger, weaker);
    int paths = texts_have(dropped, "pti") ? USER_KERNEL : 0;
    FOR_EACH_ENTRY (file, state_or_blank(stronger)->vulnerabilities)
        paths |= paths_of(file->key, file->value,
                          map_get(state_or_blank(weaker)->vulnerabilities, file->key));
    // Whoever can read the kernel can read every process, and likewise a host's guests.
    paths |= (paths & USER_KERNEL ? USER_USER : 0) | (paths & GUEST_HOST ? GUEST_GUEST : 0);
    Texts *names = texts_new();
    for (int i = 0; attack_paths[i]; i++)
        if (paths & 1 << i)
            texts_add(names, attack_paths[i]);
    return names;
}

Texts *exposure_parse_paths(const Texts *lists, GError **error) {
    g_autofree char *joined = texts_join(lists, ",");
    g_autofree char *folded = text_as_key(joined);
    g_auto(GStrv) words = text_words(g_strdelimit(folded, ",", ' '));
    g_autofree char *all = g_strjoinv(", ", (GStrv)attack_paths);
    g_autoptr(Texts) paths = texts_new();
    for (GStrv word = words; *word || word == words; word++) {
        if (!*word || !g_strv_contains(attack_paths, *word))
            return refuse_null(error, "'%s' is no attack path. The paths are %s.",
                               text_or(*word, ""), all);
        texts_add_once(paths, *word);
    }
    return g_steal_pointer(&paths);
}
