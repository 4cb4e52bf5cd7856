// mitibench list
#include "base/codec.h"
#include "catalogue/catalogue.h"
#include "install/install.h"
#include "install/packages.h"
#include "machine/mechanism.h"
#include "programs/cli/command.h"
#include "programs/cli/console.h"
#include "switch/guest/shape.h"
#include "switch/kernel.h"
#include "switch/preset.h"
#include "switch/reboot/live_system.h"
#include "workload/readiness.h"

static json_t *entry_of(const char *name, const char *title, const char *lacks) {
    return json_pack("{ss ss? sb so}", "name", name, "title", title, "ready", !lacks, "lacks",
                     json_from_text(lacks));
}

// What a trial of each takes, and what is left to install.
static void put_costs(json_t *entry, const GPtrArray *workloads, const WorkloadOptions *options) {
    g_autoptr(Texts) counted = texts_new();
    json_t *tests = json_member(entry, "tests", json_array);
    g_autoptr(Texts) packages = texts_new();
    g_autoptr(Texts) unknown = texts_new();
    InstallCost install = {0};
    double seconds = 0;
    double disk = 0;
    FOR_EACH (const Workload, workload, workloads) {
        FOR_EACH (const Metric, metric, workload->metrics) {
            g_autofree char *id = workload_test_id(workload, metric);
            json_array_append_new(tests, json_from_text(id));
        }
        if (workload->recipe)
            packages_wanted(workload->recipe, packages, unknown);
        install_estimate(workload->recipe, options, counted, &install);
        seconds += workload_seconds(workload);
        disk = fmax(disk, workload_disk_bytes(workload));
    }
    json_object_update_new(
        entry,
        json_pack("{so so so sf sf sf}", "packages", codec_encode_list(NULL, packages),
                  "trial_seconds", json_from_number(seconds > 0 ? seconds : NAN), "scratch_bytes",
                  json_from_number(disk > 0 ? disk : NAN), "download_bytes", install.download_bytes,
                  "install_bytes", install.disk_bytes, "install_seconds", install.seconds));
}

static void put_recipe(json_t *entry, const Recipe *recipe) {
    json_put_text(entry, "note", recipe->note);
    json_object_set_new(entry, "variables",
                        text_map_to_json(recipe->profile ? recipe->profile->menus : recipe->with));
    json_put_text(entry, "case", recipe->profile ? recipe->profile->description : NULL);
    json_put_text(entry, "unsupported", recipe->unsupported);
}

static json_t *list_workloads(const GPtrArray *workloads, const WorkloadOptions *options) {
    json_t *entries = json_array();
    FOR_EACH (Workload, workload, workloads) {
        readiness_assess(workload, options, 0, NULL);
        json_t *entry = entry_of(workload->id, workload->title, workload->lacks);
        json_put_text(entry, "role", role_name(workload->role));
        json_put_text(entry, "version", workload->version);
        const Recipe *recipe = workload->recipe;
        if (recipe)
            put_recipe(entry, recipe);
        json_object_set_new(entry, "stand_in", json_boolean(recipe && recipe->stand_in));
        put_costs(entry, &(GPtrArray){(gpointer *)&workload, 1}, options);
        json_array_append_new(entries, entry);
    }
    return entries;
}

static json_t *list_suites(Catalogue *catalogue, GError **error) {
    g_autoptr(json_t) entries = json_array();
    FOR_EACH (const Suite, suite, catalogue->suites) {
        g_autoptr(GPtrArray) members = g_ptr_array_new();
        if (!catalogue_select(catalogue, suite->name, members, NULL, error))
            return NULL;
        json_t *ids = json_array();
        g_autoptr(GPtrArray) unready = g_ptr_array_new();
        FOR_EACH (Workload, workload, members) {
            json_array_append_new(ids, json_string(workload->id));
            if (workload->recipe && workload->recipe->named)
                readiness_assess(workload, catalogue->options, 0, NULL);
            if (workload->lacks)
                g_ptr_array_add(unready, workload->id);
        }
        g_autofree char *names = text_name_some(unready, 3);
        g_autofree char *lacks =
            unready->len > 0 ? g_strconcat("it would skip ", names, NULL) : NULL;
        json_t *entry = entry_of(suite->name, suite->title, lacks);
        json_object_set_new(entry, "workloads", ids);
        json_object_set_new(entry, "configs", codec_encode_list(NULL, suite->configs));
        put_costs(entry, members, catalogue->options);
        json_array_append_new(entries, entry);
    }
    return g_steal_pointer(&entries);
}

// Without trying: only a boot shows that KVM works.
static const char *boot_lacks(void) {
    g_autoptr(Shape) shape = shape_new(&(SiteRequest){.options = &(SiteOptions){0}}, NULL);
    g_autoptr(Kernel) kernel = kernel_find(NULL, NULL, NULL);
    if (shape_find_qemu(shape, NULL) || reboot_is_possible(NULL))
        return kernel ? NULL : "needs a readable kernel image";
    static const char *const lacks[2][2] = {
        {"needs QEMU with KVM", "needs QEMU with KVM, or root"},
        {"needs a readable kernel image, and QEMU with KVM",
         "needs a readable kernel image, and QEMU with KVM or root"}};
    return lacks[!kernel][reboot_is_possible_for_root(NULL)];
}

static const char *preset_lacks(const Preset *preset, const State *state, const char *for_boots) {
    if (text_is(preset->name, "ssbd") || text_is(preset->name, "stibp"))
        return speculation_obstacle(preset->name, text_is(preset->name, "ssbd")
                                                      ? state->process.ssbd
                                                      : state->process.stibp);
    const Mechanism *removed = mechanism_find(preset->mechanism);
    if (removed && !removed->for_guests && !texts_have(state->mechanisms, removed->name))
        return "not in use here";
    return preset->parameters ? for_boots : NULL;
}

static json_t *list_presets(void) {
    json_t *entries = json_array();
    g_autoptr(State) state = state_here();
    const char *for_boots = boot_lacks();
    g_autoptr(GPtrArray) presets = presets_list();
    FOR_EACH (const Preset, preset, presets) {
        json_t *entry =
            entry_of(preset->name, preset->title, preset_lacks(preset, state, for_boots));
        json_object_set_new(entry, "boot", json_boolean(preset->parameters));
        json_object_set_new(entry, "parameters", json_from_text(preset->parameters));
        json_array_append_new(entries, entry);
    }
    return entries;
}

static char *describe(const json_t *entry, bool in_full) {
    GString *about = g_string_new(json_text_at(entry, "title"));
    if (json_text_at(entry, "lacks"))
        text_append_item(about, "; ", "%s", json_text_at(entry, "lacks"));
    if (json_number_at(entry, "install_bytes") > 0)
        text_append_item(about, "; ", "installing takes %s and about %s",
                         bytes_label(json_number_at(entry, "install_bytes")).text,
                         duration_label(fmax(json_number_at(entry, "install_seconds"), 1)).text);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (in_full ? json_object_get(entry, "variables") : NULL, name, value)
        text_append_item(about, "; ", "%s=%s", name, json_string_value(value));
    if (in_full && json_text_at(entry, "note"))
        text_append_item(about, ". ", "%s", json_text_at(entry, "note"));
    return g_string_free(about, false);
}

static void append_section(const char *heading, const json_t *entries, bool in_full, GString *out) {
    bool costs = !text_is(heading, "PRESET");
    Terminal terminal = console_terminal();
    Table *table = table_new(&terminal);
    table_column(table, heading, COLUMN_LEFT);
    table_column(table, "READY", COLUMN_LEFT);
    if (costs) {
        table_column(table, "TRIAL", COLUMN_RIGHT);
        table_column(table, "DISK", COLUMN_RIGHT);
    }
    table_column(table, "", COLUMN_WRAP);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        table_cell(table, json_text_at(entry, "name"));
        table_cell(table, json_flag_at(entry, "ready") ? "yes" : "no");
        double seconds = json_number_at(entry, "trial_seconds");
        double bytes = json_number_at(entry, "scratch_bytes");
        if (costs) {
            table_cell(table, seconds > 0 ? duration_label(seconds).text : "");
            table_cell(table, bytes > 0 ? bytes_label(bytes).text : "");
        }
        g_autofree char *about = describe(entry, in_full);
        table_cell(table, about);
    }
    if (out->len > 0)
        g_string_append_c(out, '\n');
    table_finish(table, out);
}

static json_t *list_all(Catalogue *catalogue, const Texts *names, GError **error) {
    if (names->len > 0) {
        g_autoptr(GPtrArray) named = catalogue_select_all(catalogue, names, error);
        return named ? json_pack("{so}", "workloads", list_workloads(named, catalogue->options))
                     : NULL;
    }
    g_autoptr(json_t) workloads = list_workloads(catalogue->workloads, catalogue->options);
    json_t *suites = list_suites(catalogue, error);
    return suites ? json_pack("{sO so so}", "workloads", workloads, "suites", suites, "presets",
                              list_presets())
                  : NULL;
}

// For completion, so it looks at nothing on the machine.
static bool print_names(const Catalogue *catalogue, const char *kind, GError **error) {
    g_autoptr(GString) out = g_string_new("");
    if (text_is(kind, "presets")) {
        g_autoptr(GPtrArray) presets = presets_list();
        FOR_EACH (const Preset, preset, presets)
            g_string_append_printf(out, "%s\n", preset->name);
    } else {
        FOR_EACH (const Workload, workload, catalogue->workloads)
            g_string_append_printf(out, "%s\n", workload->id);
        FOR_EACH (const Suite, suite, catalogue->suites)
            g_string_append_printf(out, "%s\n", suite->name);
    }
    return console_print(out, error);
}

typedef struct {
    Texts *names;
    WorkloadOptions *workloads;
    char *only_names;
    bool json;
} ListOptions;

#define OWNER ListOptions
static const Codec options_codec =
    CODEC(KEYED("arguments", names), KEYED("", workloads, .inner = &workload_options_codec),
          KEYED("names", only_names), FIELD(json));
#undef OWNER

static int run(void *given, GError **error) {
    ListOptions *options = given;
    workload_options_complete(options->workloads);
    g_autoptr(Catalogue) catalogue = catalogue_load(options->workloads, error);
    if (catalogue && options->only_names)
        return !print_names(catalogue, options->only_names, error);
    g_autoptr(json_t) all = catalogue ? list_all(catalogue, options->names, error) : NULL;
    if (!all)
        return EXIT_BAD_INPUT;
    if (options->json)
        return !console_print_json(all, error);
    bool named = !json_object_get(all, "suites");
    g_autoptr(GString) out = g_string_new("");
    append_section("WORKLOAD", json_object_get(all, "workloads"), named, out);
    if (!named) {
        append_section("SUITE", json_object_get(all, "suites"), false, out);
        append_section("PRESET", json_object_get(all, "presets"), false, out);
    }
    return !console_print(out, error);
}

static const Option options[] = {SIZE_OPTION,
                                 SET_OPTION,
                                 PROFILES_OPTION,
                                 JSON_OPTION,
                                 {"names", 0, OPTION_CHOICE, "workloads|presets",
                                  "Print only all the names, one a line. Suites count as workloads",
                                  0, 0},
                                 HELP_OPTION,
                                 {0}};

const Command list_command = {
    .name = "list",
    .summary = "The workloads, suites and presets, and which are ready",
    .usage = "[WORKLOAD|SUITE...] [OPTION...]",
    .description = "Lists all that 'run' takes by name, each ready or with what it lacks. A "
                   "family's name, such as 'syscall', stands for all its cases. Named workloads "
                   "are shown with their variables and notes. Times and sizes are rough.",
    .groups = (const OptionGroup[]){{"Options", options}, {0}},
    .most_arguments = G_MAXUINT,
    .codec = &options_codec,
    .run = run,
};
