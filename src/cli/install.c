// mitibench install
#include "install/install.h"
#include "base/error.h"
#include "base/list.h"
#include "base/process.h"
#include "catalogue/catalogue.h"
#include "cli/command.h"
#include "cli/console.h"
#include "install/packages.h"
#include "workload/readiness.h"
#include "workload/room.h"

#include <math.h>

static bool can_be_installed(const Workload *workload) {
    g_autofree char *never = readiness_never(workload->recipe);
    return workload->recipe && !never;
}

static bool show_plan(const GPtrArray *workloads, const json_t *options, json_t *packages,
                      GError **error) {
    g_autoptr(json_t) unknown = json_array();
    g_autoptr(json_t) counted = json_array();
    g_autoptr(GPtrArray) ready = g_ptr_array_new();
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    InstallCost cost = {0};
    FOR_EACH (Workload, workload, workloads) {
        readiness_assess(workload, options, NULL);
        g_ptr_array_add(workload->lacks ? missing : ready, workload->id);
        if (!can_be_installed(workload))
            continue;
        packages_wanted(workload->recipe, packages, unknown);
        json_take_texts(unknown, json_incref(json_object_get(workload->recipe, "unchecked")));
        install_estimate(workload, options, counted, &cost);
    }
    Terminal terminal = console_terminal();
    Table *table = table_of_pairs(&terminal);
    table_pair(table, "Ready", text_name_some(ready, ready->len));
    table_pair(table, "Not ready", text_name_some(missing, missing->len));
    table_pair(table, "Packages",
               json_array_size(packages) > 0 ? packages_command(packages) : NULL);
    table_pair(table, "By hand", json_join(unknown, ", "));
    g_autofree char *cache = json_to_bytes(json_object_get(options, "cache"));
    if (cost.download_bytes > 0)
        table_pair(table, "Downloads", g_strdup(bytes_label(cost.download_bytes).text));
    if (cost.disk_bytes > 0)
        table_pair(table, "Disk",
                   g_strdup_printf("%s in %s", bytes_label(cost.disk_bytes).text, cache));
    if (cost.seconds > 0)
        table_pair(table, "Time",
                   g_strdup_printf("about %s, besides packages and downloads",
                                   duration_label(cost.seconds).text));
    g_autoptr(GString) out = g_string_new("");
    table_finish(table, out);
    return console_print(out, error);
}

static bool starts_services(const GPtrArray *workloads) {
    FOR_EACH (const Workload, workload, workloads)
        if (workload->lacks && json_object_get(workload->recipe, "server"))
            return true;
    return false;
}

// If one package is not to be had, the package manager installs none. Each workload then gets its
// own try.
static bool install_packages(const GPtrArray *workloads, const json_t *all, GError **error) {
    g_autoptr(json_t) tried = json_pack("[O]", all);
    if (packages_install(all, NULL))
        return true;
    FOR_EACH (const Workload, workload, workloads) {
        g_autoptr(json_t) own = json_array();
        g_autoptr(json_t) unknown = json_array();
        packages_wanted(workload->recipe, own, unknown);
        bool fresh = json_array_size(own) > 0 && can_be_installed(workload);
        for (size_t i = 0; i < json_array_size(tried); i++)
            fresh &= !json_equal(own, json_array_get(tried, i));
        json_array_append(tried, own);
        if (fresh)
            packages_install(own, NULL);
    }
    return interrupt_check(error);
}

static bool finish_one(Workload *workload, const json_t *options, json_t *outcomes,
                       GError **error) {
    g_autoptr(json_t) unmet = readiness_unmet_needs(workload->recipe);
    const char *need = json_object_iter_key(json_object_iter(unmet));
    if (need && !json_object_get(workload->recipe, "profile"))
        return fail(error, "it still needs %s. Install that by hand", need);
    const char *folder = json_text_at(workload->recipe, "inputs");
    if (!folder)
        return true;
    if (json_object_get(outcomes, folder))
        return json_flag_at(outcomes, folder) || fail(error, "its inputs failed, as above");
    console_say("Making and checking the inputs of %s", workload->id);
    if (json_text_at(workload->recipe, "install-note"))
        console_say("It says: %s", json_text_at(workload->recipe, "install-note"));
    if (json_text_at(workload->recipe, "agreement"))
        console_say("Installing it accepts these terms: %s",
                    json_text_at(workload->recipe, "agreement"));
    workload->scratch = room_folder(options);
    bool made = (!json_text_at(workload->recipe, "agreement") || json_flag_at(options, "yes") ||
                 console_confirm(error)) &&
                install_inputs(workload, options, console_progress, error);
    if (!made && need)
        g_prefix_error(error, "it may need %s, which is missing; ", need);
    console_progress_end();
    json_object_set_new(outcomes, folder, json_boolean(made));
    return made;
}

static int finish_all(const GPtrArray *workloads, const json_t *options, GError **error) {
    g_autoptr(json_t) outcomes = json_object();
    guint failures = 0;
    guint ready = 0;
    FOR_EACH (Workload, workload, workloads) {
        g_autoptr(GError) cause = NULL;
        bool failed =
            can_be_installed(workload) && !finish_one(workload, options, outcomes, &cause);
        if (!interrupt_check(error))
            return EXIT_INTERRUPTED;
        readiness_assess(workload, options, NULL);
        if (failed)
            console_say("%s: %s.", workload->id, cause->message);
        else if (workload->lacks)
            console_say("%s will be skipped: %s", workload->id, workload->lacks);
        failures += failed;
        ready += !failed && !workload->lacks;
    }
    console_say("Ready to run: %u of %u.", ready, workloads->len);
    return failures > 0 ? EXIT_FELL_SHORT : 0;
}

static int run(json_t *options, GError **error) {
    interrupts_catch();
    g_autoptr(Catalogue) catalogue = catalogue_load(options, error);
    g_autoptr(GPtrArray) workloads =
        catalogue ? catalogue_select_all(catalogue, json_object_get(options, "arguments"), error)
                  : NULL;
    g_autoptr(json_t) packages = json_array();
    if (!workloads || !catalogue_check_folders(options, error) ||
        !show_plan(workloads, options, packages, error))
        return EXIT_BAD_INPUT;
    if (json_flag_at(options, "dry-run"))
        return 0;
    if (json_array_size(packages) > 0) {
        if (starts_services(workloads))
            console_say("Some distributions start a server once it is installed. mitibench runs "
                        "its own, so you can disable that service.");
        if ((!json_flag_at(options, "yes") && !console_confirm(error)) ||
            !install_packages(workloads, packages, error))
            return EXIT_BAD_INPUT;
    }
    return finish_all(workloads, options, error);
}

static const Option options[] = {
    SIZE_OPTION,
    SET_OPTION,
    PROFILES_OPTION,
    {"yes", 'y', OPTION_FLAG, NULL, "Install packages without asking", 0, 0},
    DRY_RUN_OPTION,
    HELP_OPTION,
    {0},
};

const Command install_command = {
    .name = "install",
    .summary = "Get what workloads need: packages, sources and inputs",
    .usage = "WORKLOAD|SUITE... [OPTION...]",
    .description =
        "Installs the distribution's packages, through sudo unless you are root. Downloads and "
        "generated inputs go into your cache folder, with checksums; damaged ones are made again. "
        "Run it as the user who will measure, and before the first measurement: a package may "
        "upgrade the C library.",
    .groups = (const OptionGroup[]){{"Options", options}, {0}},
    .examples = "  mitibench install redis nginx\n"
                "  mitibench install study/mds-2019 --size full --dry-run\n",
    .least_arguments = 1,
    .most_arguments = G_MAXUINT,
    .run = run,
};
