#include "formats/composite_system.h"

#include "base/error.h"
#include "formats/security.h"

#include <string.h>

const KeptField kept_system_fields[] = {
    {"user", FIELD_USER},   {"date", FIELD_TIME_STAMP},  {"client", FIELD_TEST_CLIENT_VERSION},
    {"notes", FIELD_NOTES}, {"price", FIELD_COST_VALUE}, {NULL, FIELD_COUNT}};

const KeptField kept_generated_fields[] = {{"description", FIELD_DESCRIPTION},
                                           {"date", FIELD_LAST_MODIFIED},
                                           {"client", FIELD_TEST_CLIENT},
                                           {"tags", FIELD_INTERNAL_TAGS},
                                           {"reference", FIELD_REFERENCE_ID},
                                           {"variables", FIELD_PRESET_VARIABLES},
                                           {NULL, FIELD_COUNT}};

// "Key: value, Key: value". A piece without a key goes on with the value before it.
static json_t *components_of(const char *text) {
    json_t *components = json_object();
    g_auto(GStrv) pieces = g_strsplit(text_or(text, ""), ", ", -1);
    const char *key = "Other";
    for (GStrv piece = pieces; *piece; piece++) {
        char *colon = strstr(*piece, ": ");
        if (colon) {
            *colon = '\0';
            key = *piece;
        }
        const char *value = colon ? colon + 2 : *piece;
        const char *before = json_text_at(components, key);
        json_take_text(components, key,
                       before ? g_strjoin(", ", before, value, NULL) : g_strdup(value));
    }
    return components;
}

// The same line names containers, which hide no host.
static bool names_hypervisor(const char *layer) {
    return layer && g_regex_match_simple("kvm|qemu|vmware|xen|microsoft|hyper-v|virtualbox|oracle|"
                                         "amazon|google|parallels|wsl",
                                         layer, G_REGEX_CASELESS, 0);
}

static void restore_own_run(Run *run, json_t *details) {
    json_t *own = json_loads(text_or(json_text_at(details, COMPOSITE_EXTENSION), ""), 0, NULL);
    if (!own)
        return;
    json_object_del(details, COMPOSITE_EXTENSION);
    json_object_set_new(run->facts, COMPOSITE_EXTENSION, own);
    run->emulated = json_flag_at(own, "emulated");
    run->reference = json_flag_at(own, "baseline");
    if (json_flag_at(own, "virtual"))
        json_object_set_new(run->facts, "virtual", json_true());
    if (json_is_object(json_object_get(own, "state")))
        run->state = json_incref(json_object_get(own, "state"));
}

bool system_describe(const Record *system, Run *run, GError **error) {
    json_error_t cause = {0};
    json_t *details = json_loads(text_or(system->fields[FIELD_JSON], "{}"), 0, &cause);
    if (!details)
        return refuse(error, "%d: this System's JSON is malformed (%s). Mend it or remove it.",
                      system->line, cause.text);
    // PHP writes an empty map as a list.
    if (!json_is_object(details)) {
        json_decref(details);
        details = json_object();
    }
    json_t *software = components_of(system->fields[FIELD_SOFTWARE]);
    run->facts = json_pack("{so so so ss sb}", "hardware",
                           components_of(system->fields[FIELD_HARDWARE]), "software", software,
                           "details", details, "identifier", system->fields[FIELD_IDENTIFIER],
                           "virtual", names_hypervisor(json_text_at(software, "System Layer")));
    for (const KeptField *kept = kept_system_fields; kept->key; kept++)
        json_put_text(run->facts, kept->key, system->fields[kept->field]);
    restore_own_run(run, details);
    if (!run->state)
        run->state = security_to_state(json_text_at(details, "security"));
    return true;
}
