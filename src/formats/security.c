#include "formats/security.h"

#include "base/text.h"
#include "machine/mechanism.h"

#include <string.h>

// The kernel's words, then the suite's. It also drops commas, which nothing can put back.
static const char *const rewordings[][2] = {
    {"Mitigation: ", "Mitigation of "},
    {"Speculative Store Bypass", "SSB"},
    {" + ", " plus "},
    {"Clear CPU buffers", "Clear buffers"},
    {"before exit to userspace", "before exit userspace"},
};

// Before 2019 the string held only what was mitigated, without the files' names.
static const char *const unnamed_items[][2] = {
    {"PTI", "meltdown"},          {"pointer sanitization", "spectre_v1"},
    {"OSB", "spectre_v1"},        {"etpoline", "spectre_v2"},
    {"IBRS", "spectre_v2"},       {"IBPB", "spectre_v2"},
    {"SSB", "spec_store_bypass"}, {"PTE Inversion", "l1tf"},
    {"Clear buffers", "mds"},
};

static void put_kernel_text(json_t *files, const char *file, const char *stored) {
    GString *text = g_string_new(stored);
    for (size_t i = 0; i < G_N_ELEMENTS(rewordings); i++)
        g_string_replace(text, rewordings[i][1], rewordings[i][0], 0);
    // The suite deletes the word "None".
    if (text_is(stored, "Mitigation of") || text_is(text->str, "Mitigation: "))
        g_string_assign(text, "Mitigation: None");
    json_take_text(files, file, g_string_free(text, false));
}

// False when the item is about no vulnerability, as "SELinux" is.
static bool put_unnamed(json_t *files, const char *item) {
    for (size_t i = 0; i < G_N_ELEMENTS(unnamed_items); i++)
        if (strstr(item, unnamed_items[i][0])) {
            g_autofree char *text =
                g_strconcat("Mitigation of ", text_is(item, "KPTI") ? "PTI" : item, NULL);
            put_kernel_text(files, unnamed_items[i][1], text);
            return true;
        }
    return false;
}

static json_t *mechanisms_shown(json_t *files) {
    json_t *names = json_array();
    for (const Mechanism *each = mechanism_table; each < mechanism_table + mechanism_count; each++)
        if (!each->for_guests && mechanism_shown_by_any(each, files))
            json_add_text_once(names, each->name);
    return names;
}

json_t *security_to_state(const char *security) {
    if (!text_or(security, NULL))
        return NULL;
    json_t *files = json_object();
    json_t *state = json_pack("{so}", "vulnerabilities", files);
    g_auto(GStrv) items = g_strsplit(security, " + ", 256);
    g_autoptr(GString) others = g_string_new("");
    const char *last_file = NULL;
    for (GStrv item = items; *item; item++) {
        size_t name = strspn(*item, G_CSET_a_2_z G_CSET_DIGITS "_");
        if (name > 0 && g_str_has_prefix(*item + name, ": ")) {
            (*item)[name] = '\0';
            last_file = *item;
            put_kernel_text(files, last_file, *item + name + 2);
        } else if (last_file) {
            g_autofree char *whole =
                g_strjoin(" + ", text_or(json_text_at(files, last_file), ""), *item, NULL);
            put_kernel_text(files, last_file, whole);
        } else if (!put_unnamed(files, *item)) {
            text_append_item(others, " + ", "%s", *item);
        }
    }
    json_object_set_new(state, "mechanisms", mechanisms_shown(files));
    json_put_text(state, "security", others->str);
    return state;
}

char *security_from_state(const json_t *state) {
    GString *security = g_string_new("");
    const char *file = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(state, "vulnerabilities"), file, value) {
        g_autoptr(GString) text = g_string_new(json_string_value(value));
        for (size_t i = 0; i < G_N_ELEMENTS(rewordings); i++)
            g_string_replace(text, rewordings[i][0], rewordings[i][1], 0);
        g_string_replace(text, ",", "", 0);
        text_append_item(security, " + ", "%s: %s", file, text->str);
    }
    return text_finish(security);
}
