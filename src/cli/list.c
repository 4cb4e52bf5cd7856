// mitibench list
#include "base/list.h"
#include "cli/command.h"
#include "cli/console.h"
#include "machine/mechanism.h"
#include "machine/state.h"
#include "switch/guest/shape.h"
#include "switch/preset.h"
#include "switch/reboot/journey.h"
#include "workload/catalogue.h"

static json_t *entry_of(const char *name, const char *title, const char *lacks) {
    return json_pack("{ss ss? sb ss?}", "name", name, "title", title, "ready", !lacks, "lacks",
                     lacks);
}

static json_t *list_workloads(const Catalogue *catalogue) {
    json_t *entries = json_array();
    FOR_EACH (const Workload, workload, catalogue->workloads) {
        json_t *entry = entry_of(workload->id, workload->title, workload->lacks);
        json_put_text(entry, "role", role_name(workload->role));
        json_put_text(entry, "version", workload->version);
        json_array_append_new(entries, entry);
    }
    return entries;
}

static json_t *list_suites(const Catalogue *catalogue, GError **error) {
    g_autoptr(json_t) entries = json_array();
    FOR_EACH (const Suite, suite, catalogue->suites) {
        g_autoptr(GPtrArray) members = g_ptr_array_new();
        if (!catalogue_select(catalogue, suite->name, members, error))
            return NULL;
        json_t *ids = json_array();
        g_autoptr(GPtrArray) unready = g_ptr_array_new();
        FOR_EACH (const Workload, workload, members) {
            json_array_append_new(ids, json_string(workload->id));
            if (workload->lacks)
                g_ptr_array_add(unready, workload->id);
        }
        g_autofree char *names = text_name_some(unready, 3);
        g_autofree char *lacks =
            unready->len > 0 ? g_strconcat("it would skip ", names, NULL) : NULL;
        json_t *entry = entry_of(suite->name, suite->title, lacks);
        json_object_set_new(entry, "workloads", ids);
        json_array_append_new(entries, entry);
    }
    return g_steal_pointer(&entries);
}

// Without trying: only a boot shows that KVM works.
static bool can_boot(void) {
    g_autoptr(Shape) shape = shape_new(NULL, NULL);
    g_autoptr(Kernel) kernel = kernel_find(NULL, NULL, NULL);
    return kernel && (shape_find_qemu(shape, NULL) || journey_is_possible(NULL));
}

static const char *preset_lacks(const Preset *preset, const json_t *state, bool boots) {
    if (text_is(preset->name, "ssbd") || text_is(preset->name, "stibp"))
        return speculation_obstacle(preset->name,
                                    speculation_from_name(json_text_at(state, preset->name)));
    const Mechanism *removed = mechanism_find(preset->mechanism);
    if (removed && !removed->for_guests &&
        !json_has_text(json_object_get(state, "mechanisms"), removed->name))
        return "not in use here";
    return preset->parameters && !boots ? "needs a readable kernel, and KVM or root" : NULL;
}

static json_t *list_presets(void) {
    json_t *entries = json_array();
    g_autoptr(Sysroot) sysroot = sysroot_live();
    g_autoptr(json_t) machine = state_of_machine(sysroot);
    g_autoptr(json_t) state = state_of_process(machine, speculation_of_thread());
    bool boots = can_boot();
    g_autoptr(GPtrArray) presets = presets_list();
    FOR_EACH (const Preset, preset, presets) {
        json_t *entry = entry_of(preset->name, preset->title, preset_lacks(preset, state, boots));
        json_object_set_new(entry, "boot", json_boolean(preset->parameters));
        json_object_set_new(entry, "parameters", json_from_text(preset->parameters));
        json_array_append_new(entries, entry);
    }
    return entries;
}

static void append_section(const char *heading, const json_t *entries, const Terminal *terminal,
                           GString *out) {
    Table *table = table_new(terminal);
    table_column(table, heading, COLUMN_LEFT);
    table_column(table, "READY", COLUMN_LEFT);
    table_column(table, "", COLUMN_WRAP);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *lacks = json_text_at(entry, "lacks");
        g_autofree char *about =
            g_strjoin("; ", text_or(json_text_at(entry, "title"), ""), lacks, NULL);
        table_cell(table, json_text_at(entry, "name"));
        table_cell(table, lacks ? "no" : "yes");
        table_cell(table, about);
    }
    if (out->len > 0)
        g_string_append_c(out, '\n');
    table_finish(table, out);
}

static int run(json_t *options, GError **error) {
    g_autoptr(Catalogue) catalogue = catalogue_load("normal", error);
    json_t *suites = catalogue ? list_suites(catalogue, error) : NULL;
    if (!suites)
        return EXIT_BAD_INPUT;
    g_autoptr(json_t) all = json_pack("{so so so}", "workloads", list_workloads(catalogue),
                                      "suites", suites, "presets", list_presets());
    if (json_flag_at(options, "json"))
        return !console_print_json(all, error);
    Terminal terminal = console_terminal();
    g_autoptr(GString) out = g_string_new("");
    append_section("WORKLOAD", json_object_get(all, "workloads"), &terminal, out);
    append_section("SUITE", suites, &terminal, out);
    append_section("PRESET", json_object_get(all, "presets"), &terminal, out);
    return !console_print(out, error);
}

static const Option options[] = {
    {"json", 0, OPTION_FLAG, NULL, "Print JSON", 0, 0}, HELP_OPTION, {0}};

const Command list_command = {
    .name = "list",
    .summary = "The workloads, suites and presets, and which are ready",
    .usage = "[OPTION...]",
    .description = "Lists all that 'run' takes by name, each ready or with what it lacks. A "
                   "family's name, such as 'syscall', stands for all its cases.",
    .groups = (const OptionGroup[]){{"Options", options}, {0}},
    .run = run,
};
