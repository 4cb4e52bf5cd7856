#include "machine/exposure.h"

#include "base/error.h"
#include "base/text.h"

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

static bool drops(const json_t *stronger, const json_t *weaker, const char *mechanism) {
    return json_has_text(json_object_get(stronger, "mechanisms"), mechanism) &&
           !json_has_text(json_object_get(weaker, "mechanisms"), mechanism);
}

json_t *exposure_paths(const json_t *stronger, const json_t *weaker) {
    // Forced on, it shows in no file.
    int paths = drops(stronger, weaker, "pti") ? USER_KERNEL : 0;
    const char *file = NULL;
    json_t *text = NULL;
    json_object_foreach (json_object_get(stronger, "vulnerabilities"), file, text)
        paths |= paths_of(file, json_string_value(text),
                          json_text_at(json_object_get(weaker, "vulnerabilities"), file));
    // Whoever can read the kernel can read every process, and likewise a host's guests.
    paths |= (paths & USER_KERNEL ? USER_USER : 0) | (paths & GUEST_HOST ? GUEST_GUEST : 0);
    json_t *names = json_array();
    for (int i = 0; attack_paths[i]; i++)
        if (paths & 1 << i)
            json_add_text_once(names, attack_paths[i]);
    return names;
}

json_t *exposure_parse_paths(const json_t *lists, GError **error) {
    g_autofree char *joined = json_join(lists, ",");
    g_autofree char *folded = text_as_key(joined);
    g_auto(GStrv) words = text_words(g_strdelimit(folded, ",", ' '));
    g_autofree char *all = g_strjoinv(", ", (GStrv)attack_paths);
    g_autoptr(json_t) paths = json_array();
    for (GStrv word = words; *word || word == words; word++) {
        if (!*word || !g_strv_contains(attack_paths, *word))
            return refuse_null(error, "'%s' is no attack path. The paths are %s.",
                               text_or(*word, ""), all);
        json_add_text_once(paths, *word);
    }
    return g_steal_pointer(&paths);
}
