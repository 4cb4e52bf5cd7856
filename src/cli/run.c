// mitibench run and mitibench attribute
#include "base/list.h"
#include "base/process.h"
#include "catalogue/catalogue.h"
#include "cli/command.h"
#include "cli/conduct.h"
#include "cli/console.h"
#include "cli/dry_run.h"
#include "cli/estimate.h"
#include "cli/fleet.h"
#include "cli/plan_file.h"
#include "cli/run_options.h"
#include "experiment/defaults.h"

// Settles all that would differ if it were worked out again on a resume.
static bool complete_options(const Command *command, json_t *options, GError **error) {
    if (json_array_size(json_object_get(options, "arguments")) > 0)
        json_object_set(options, "workloads", json_object_get(options, "arguments"));
    json_object_del(options, "arguments");
    g_autofree char *plan_file = json_to_bytes(json_object_get(options, "plan"));
    if (plan_file && !plan_file_apply(plan_file, command->groups, options, error))
        return false;
    if (json_array_size(json_object_get(options, "workloads")) == 0 &&
        !json_object_get(options, "command"))
        json_object_set_new(options, "workloads", json_pack("[s]", "quick"));
    if (json_object_get(options, "rounds") && json_object_get(options, "precision"))
        return refuse(
            error, "--rounds fixes the count that --precision would choose. Give one of the two.");
    catalogue_settle_folders(options);
    json_object_update_missing_new(options, json_pack("{sI}", "seed", (json_int_t)g_random_int()));
    return fleet_settle_options(options, error);
}

static char *choose_output(const json_t *options, GDateTime *now) {
    char *path = json_to_bytes(json_object_get(options, "output"));
    if (path)
        return path;
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%d-%H%M%S");
    path = g_strdup_printf("mitibench-%s.mitibench", stamp);
    for (int number = 2; g_file_test(path, G_FILE_TEST_EXISTS); number++) {
        g_free(path);
        path = g_strdup_printf("mitibench-%s-%d.mitibench", stamp, number);
    }
    return path;
}

// Ids sort by time, which keeps samples in the order they were taken.
static char *invocation_id(GDateTime *now) {
    g_autoptr(GDateTime) utc = g_date_time_to_utc(now);
    g_autofree char *stamp = g_date_time_format(utc, "%Y%m%dT%H%M%S.%f");
    return g_strdup_printf("%s-%08x", stamp, g_random_int());
}

static int run_into(const char *path, const Plan *plan, Site *site, const Invocation *pattern,
                    GError **error) {
    g_autoptr(Store) store = store_open(path, error);
    if (!store)
        return EXIT_BAD_INPUT;
    conduct_name_result(plan, store_result(store));
    Invocation *invocation = result_add_invocation(store_result(store), pattern);
    store_invocation(store, invocation);
    return store_commit(store, error) ? conduct(plan, site, store, invocation, path, error)
                                      : EXIT_FELL_SHORT;
}

// Now, and not hours later in the report.
static void tell_skips(const Plan *plan) {
    FOR_EACH (const Workload, workload, plan->workloads)
        if (workload->recipe && workload->lacks)
            console_say("Skipping %s: %s", workload->id, workload->lacks);
}

// One who names a file or a count wants the samples, as for comparing by hand across reboots.
static bool has_nothing_to_switch(const Plan *plan) {
    return plan->configs->len == 1 && plan->command && plan->workloads->len == 1 &&
           plan->rounds == 0 && !json_object_get(plan->options, "output");
}

static int estimate_instead(const Plan *plan, GError **error) {
    console_say("Nothing can be switched here, so this is an estimate. With -o, the command is "
                "measured as the machine is.");
    const char *prepare = plan->command->prepare;
    if (prepare && !program_run(ARGUMENTS("sh", "-c", "eval \"$0\" >&2", prepare), NULL, error))
        return EXIT_FELL_SHORT;
    return estimate_and_print(plan->options, error);
}

static int measure(const Command *command, json_t *options, GError **error) {
    interrupts_catch();
    g_autoptr(json_t) warnings = json_array();
    g_autoptr(Plan) plan =
        complete_options(command, options, error) ? plan_new(options, error) : NULL;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *path = choose_output(options, now);
    g_autofree char *id = invocation_id(now);
    g_autofree char *started = g_date_time_format(now, "%Y-%m-%d %H:%M:%S");
    Invocation pattern = {id, started, options, NULL, warnings};
    if (plan && fleet_is_asked(options))
        return fleet_begin(plan, &pattern, path, error);
    bool is_bare = plan && !plan->configs;
    g_autoptr(Site) site = plan ? defaults_settle(plan, warnings, error) : NULL;
    if (!site)
        return EXIT_BAD_INPUT;
    console_warn(warnings);
    if (json_flag_at(options, "dry-run"))
        return !dry_run_print(plan, site, path, error);
    if (is_bare && has_nothing_to_switch(plan))
        return estimate_instead(plan, error);
    tell_skips(plan);
    if (!conduct_ask_leave(plan, site, path, json_flag_at(options, "yes"), error))
        return EXIT_BAD_INPUT;
    if (!text_is(site->method, "reboot"))
        return run_into(path, plan, site, &pattern, error);
    GError *ending = NULL;
    int status = run_into(path, plan, site, &pattern, &ending);
    return conduct_move_on(status, ending, false, error);
}

static int run(json_t *options, GError **error) {
    return measure(&run_command, options, error);
}

static int attribute(json_t *options, GError **error) {
    json_object_set_new(options, "attribute", json_true());
    return measure(&attribute_command, options, error);
}

const Command run_command = {
    .name = "run",
    .summary = "Measure what mitigations cost",
    .usage = "[WORKLOAD|SUITE...] [OPTION...] [-- COMMAND...]",
    .description =
        "Runs workloads or your own command under each config, in rounds of random order, and "
        "gives each cost with its 95% interval. With no workload it runs the suite 'quick', and "
        "with no config it compares what can be switched here. Defaults are in brackets.",
    .groups = run_options,
    .examples = "  mitibench run\n"
                "  mitibench run user syscall/null -c plain: -c hardened-build\n"
                "  mitibench run redis nginx -c off -c default\n"
                "  mitibench run -c off -c default -- ./my-job\n"
                "  mitibench run syscall -c no-pti -c default --on reboot --dry-run\n"
                "  mitibench run -c plain: -c ssbd -- ./my-job\n"
                "  mitibench run -c a: -c b:env=N=4 --read 'rate: (\\S+)' --unit op/s -- ./job\n",
    .most_arguments = G_MAXUINT,
    .takes_command = true,
    .run = run,
};

const Command attribute_command = {
    .name = "attribute",
    .summary = "Split the cost by mechanism",
    .usage = "[WORKLOAD|SUITE...] [OPTION...] [-- COMMAND...]",
    .description =
        "Finds the mechanisms that can be switched off apart. Each round switches them "
        "off one after another, in a fresh order, with a boot for each step. The report gives each "
        "one's share of the cost, its kernel parameters, and what they reopen.",
    .groups = attribute_options,
    .examples = "  mitibench attribute -- ./my-job\n"
                "  mitibench attribute redis --keep guest-host,guest-guest\n"
                "  mitibench attribute nginx --on reboot --dry-run\n",
    .most_arguments = G_MAXUINT,
    .takes_command = true,
    .run = attribute,
};
