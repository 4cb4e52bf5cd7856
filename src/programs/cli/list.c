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

// A workload, a suite or a preset. docs/formats.md lists the keys.
typedef struct {
    char *name, *title, *lacks;
    bool ready, stand_in, boot;
    char *role, *version, *note, *description, *unsupported, *parameters;
    TextMap *variables;
    Texts *workloads, *configs, *tests, *packages;
    double trial_seconds, scratch_bytes;
    InstallCost install;
} Entry;

#define OWNER Entry
#define ALWAYS(member) FIELD(member, .always = true)
#define NAME_FIELDS ALWAYS(name), ALWAYS(title), ALWAYS(ready), ALWAYS(lacks)
#define COST_FIELDS                                                                                \
    ALWAYS(tests), ALWAYS(packages), ALWAYS(trial_seconds), ALWAYS(scratch_bytes),                 \
        KEYED("download_bytes", install.download_bytes),                                           \
        KEYED("install_bytes", install.disk_bytes), KEYED("install_seconds", install.seconds)
static const Codec built_in_codec =
    CODEC(NAME_FIELDS, FIELD(role), FIELD(version), ALWAYS(stand_in), COST_FIELDS);
static const Codec program_codec =
    CODEC(NAME_FIELDS, FIELD(role), FIELD(version), FIELD(note), ALWAYS(variables),
          KEYED("case", description), FIELD(unsupported), ALWAYS(stand_in), COST_FIELDS);
static const Codec suite_codec =
    CODEC(NAME_FIELDS, ALWAYS(workloads), ALWAYS(configs), COST_FIELDS);
static const Codec preset_codec = CODEC(NAME_FIELDS, ALWAYS(boot), ALWAYS(parameters));
#undef OWNER

static Entry *add_entry(GPtrArray *entries, const Codec *codec, const char *name, const char *title,
                        const char *lacks) {
    Entry entry = {g_strdup(name), g_strdup(title), lacks ? g_utf8_make_valid(lacks, -1) : NULL,
                   .ready = !lacks};
    g_ptr_array_add(entries, record_adopt(codec, &entry));
    return entries->pdata[entries->len - 1];
}

// What a trial of each takes, and what is left to install.
static void put_costs(Entry *entry, const GPtrArray *workloads, const WorkloadOptions *options) {
    g_autoptr(Texts) counted = texts_new();
    g_autoptr(Texts) unknown = texts_new();
    double seconds = 0;
    double disk = 0;
    FOR_EACH (const Workload, workload, workloads) {
        FOR_EACH (const Metric, metric, workload->metrics)
            g_ptr_array_add(entry->tests, workload_test_id(workload, metric));
        if (workload->recipe)
            packages_wanted(workload->recipe, entry->packages, unknown);
        install_estimate(workload->recipe, options, counted, &entry->install);
        seconds += workload_seconds(workload);
        disk = fmax(disk, workload_disk_bytes(workload));
    }
    entry->trial_seconds = seconds > 0 ? seconds : NAN;
    entry->scratch_bytes = disk > 0 ? disk : NAN;
}

static GPtrArray *list_workloads(const GPtrArray *workloads, const WorkloadOptions *options) {
    GPtrArray *entries = records_new();
    FOR_EACH (Workload, workload, workloads) {
        readiness_assess(workload, options, 0, NULL);
        const Recipe *recipe = workload->recipe;
        Entry *entry = add_entry(entries, recipe ? &program_codec : &built_in_codec, workload->id,
                                 workload->title, workload->lacks);
        entry->role = g_strdup(role_names[workload->role]);
        entry->version = g_strdup(text_or(workload->version, NULL));
        put_costs(entry, &(GPtrArray){(gpointer *)&workload, 1}, options);
        if (!recipe)
            continue;
        entry->note = g_strdup(text_or(recipe->note, NULL));
        text_map_merge(entry->variables, recipe->profile ? recipe->profile->menus : recipe->with,
                       true);
        entry->description =
            g_strdup(recipe->profile ? text_or(recipe->profile->description, NULL) : NULL);
        entry->unsupported = g_strdup(recipe->unsupported);
        entry->stand_in = recipe->stand_in;
    }
    return entries;
}

static GPtrArray *list_suites(Catalogue *catalogue, GError **error) {
    g_autoptr(GPtrArray) entries = records_new();
    FOR_EACH (const Suite, suite, catalogue->suites) {
        g_autoptr(GPtrArray) members = g_ptr_array_new();
        if (!catalogue_select(catalogue, suite->name, members, NULL, error))
            return NULL;
        Entry *entry = add_entry(entries, &suite_codec, suite->name, suite->title, NULL);
        g_autoptr(GPtrArray) unready = g_ptr_array_new();
        FOR_EACH (Workload, workload, members) {
            texts_add(entry->workloads, workload->id);
            if (workload->recipe && workload->recipe->named)
                readiness_assess(workload, catalogue->options, 0, NULL);
            if (workload->lacks)
                g_ptr_array_add(unready, workload->id);
        }
        g_autofree char *names = text_name_some(unready, 3);
        entry->ready = unready->len == 0;
        entry->lacks = entry->ready ? NULL : g_strconcat("it would skip ", names, NULL);
        texts_append(entry->configs, suite->configs);
        put_costs(entry, members, catalogue->options);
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

static GPtrArray *list_presets(void) {
    GPtrArray *entries = records_new();
    g_autoptr(State) state = state_here();
    const char *for_boots = boot_lacks();
    g_autoptr(GPtrArray) presets = presets_list();
    FOR_EACH (const Preset, preset, presets) {
        Entry *entry = add_entry(entries, &preset_codec, preset->name, preset->title,
                                 preset_lacks(preset, state, for_boots));
        entry->boot = preset->parameters;
        entry->parameters = g_strdup(preset->parameters);
    }
    return entries;
}

static char *describe(const Entry *entry, bool in_full) {
    GString *about = g_string_new(entry->title);
    if (entry->lacks)
        text_append_item(about, "; ", "%s", entry->lacks);
    if (entry->install.disk_bytes > 0)
        text_append_item(about, "; ", "installing takes %s and about %s",
                         bytes_label(entry->install.disk_bytes).text,
                         duration_label(fmax(entry->install.seconds, 1)).text);
    FOR_EACH_ENTRY (variable, in_full ? entry->variables : NULL)
        text_append_item(about, "; ", "%s=%s", variable->key, (char *)variable->value);
    if (in_full && entry->note)
        text_append_item(about, ". ", "%s", entry->note);
    return g_string_free(about, false);
}

static void append_section(const char *heading, const GPtrArray *entries, bool in_full,
                           GString *out) {
    bool costs = !text_is(heading, "PRESET");
    Table *table =
        table_new(console_terminal(), COLUMNS({heading, COLUMN_LEFT}, {"READY", COLUMN_LEFT}));
    if (costs) {
        table_column(table, "TRIAL", COLUMN_RIGHT);
        table_column(table, "DISK", COLUMN_RIGHT);
    }
    table_column(table, "", COLUMN_WRAP);
    FOR_EACH (const Entry, entry, entries) {
        table_cell(table, entry->name);
        table_cell(table, entry->ready ? "yes" : "no");
        double seconds = entry->trial_seconds;
        double bytes = entry->scratch_bytes;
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

static json_t *entries_to_json(const GPtrArray *entries) {
    json_t *array = entries ? json_array() : NULL;
    FOR_EACH (const Entry, entry, entries)
        json_array_append_new(array, codec_encode(record_codec(entry), entry));
    return array;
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

static int run(void *given, GError **error) {
    ListOptions *options = given;
    workload_options_complete(options->workloads);
    g_autoptr(Catalogue) catalogue = catalogue_load(options->workloads, error);
    if (!catalogue || options->only_names)
        return !catalogue || !print_names(catalogue, options->only_names, error);
    bool in_full = options->names->len > 0;
    g_autoptr(GPtrArray) chosen = in_full ? catalogue_select_all(catalogue, options->names, error)
                                          : g_ptr_array_ref(catalogue->workloads);
    g_autoptr(GPtrArray) workloads = list_workloads(chosen, catalogue->options);
    g_autoptr(GPtrArray) suites = in_full ? NULL : list_suites(catalogue, error);
    if (*error)
        return EXIT_BAD_INPUT;
    g_autoptr(GPtrArray) presets = in_full ? NULL : list_presets();
    if (options->json) {
        g_autoptr(json_t) all =
            json_pack("{so so* so*}", "workloads", entries_to_json(workloads), "suites",
                      entries_to_json(suites), "presets", entries_to_json(presets));
        return !console_print_json(all, error);
    }
    g_autoptr(GString) out = g_string_new("");
    append_section("WORKLOAD", workloads, in_full, out);
    if (!in_full) {
        append_section("SUITE", suites, false, out);
        append_section("PRESET", presets, false, out);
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
