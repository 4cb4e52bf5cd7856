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

#define PLAN_OPTIONS                                                                               \
    SIZE_OPTION, SET_OPTION, PROFILES_OPTION, SENSORS_OPTION,                                      \
        {"plan",                                                                                   \
         0,                                                                                        \
         OPTION_TEXT,                                                                              \
         "FILE",                                                                                   \
         "Read options, workloads, command and configs from YAML. The command line overrides it",  \
         0,                                                                                        \
         0},                                                                                       \
        {"dry-run", 0, OPTION_FLAG, NULL, "Say what would be done, and do nothing", 0, 0},         \
        HELP_OPTION

static const Option what_to_split[] = {
    {"config", 'c', OPTION_TEXTS, "CONFIG", "Split the cost of this config against off (default)",
     0, 0},
    {"keep", 0, OPTION_TEXTS, "PATH,...",
     "Then measure the cheapest config that keeps these attack paths protected: user-kernel, "
     "user-user, guest-host, guest-guest, cross-thread",
     0, 0},
    PLAN_OPTIONS,
    {0},
};

static const Option what[] = {
    {"config", 'c', OPTION_TEXTS, "CONFIG",
     "A preset (NAME), a setting on top of one (NAME:KEY=VALUE), or the machine as it is (NAME:). "
     "The keys are env, ssbd, stibp, smt, cmdline, kernel, cflags and pref. Repeat it",
     0, 0},
    {"baseline", 0, OPTION_TEXT, "CONFIG", "Give costs against this config (the first)", 0, 0},
    PLAN_OPTIONS,
    {0},
};

static const Option where[] = {
    {"on", 0, OPTION_CHOICE, "host|guest|reboot",
     "Switch in running processes, in a fresh QEMU guest for each config and round, or by "
     "rebooting this machine (guest if a config needs a boot, or if no config is given and KVM "
     "works)",
     0, 0},
    {"kernel", 0, OPTION_TEXT, "FILE",
     "Boot this image, unpacked package or installed release (the running kernel)", 0, 0},
    {"trials", 0, OPTION_COUNT, "N",
     "Timed trials of a workload in each boot (as many as fit a second, up to 10)", 1, 10000},
    {"boot-method", 0, OPTION_CHOICE, "kexec|grub|systemd-boot",
     "How --on reboot boots (the boot loader in use, or else kexec)", 0, 0},
    {"scratch", 0, OPTION_TEXT, "FOLDER",
     "Make workloads' scratch folders and guests' disks here; storage workloads measure its disk "
     "(TMPDIR, or else /var/tmp)",
     0, 0},
    {"yes", 'y', OPTION_FLAG, NULL, "Reboot without asking", 0, 0},
    {0},
};

static const Option guests[] = {
    {"accel", 0, OPTION_CHOICE, "kvm|tcg",
     "tcg emulates: it tries a plan out, and its timings say nothing about hardware (kvm)", 0, 0},
    {"guest-cpu", 0, OPTION_TEXT, "MODEL", "QEMU's CPU model (host; max when emulating)", 0, 0},
    {"vcpus", 0, OPTION_COUNT, "N", "Virtual CPUs (2)", 1, 255},
    {"pin", 0, OPTION_TEXT, "CPUS", "Pin one vCPU to each of these host CPUs, such as 2,3 or 4-7",
     0, 0},
    {"memory", 0, OPTION_TEXT, "SIZE", "Memory (2G)", 0, 0},
    {"disk", 0, OPTION_TEXT, "SIZE",
     "Size of the scratch disk, which takes only the room it uses (16G)", 0, 0},
    {"boot-timeout", 0, OPTION_DURATION, "TIME",
     "Give up on a guest that takes longer to boot or to answer (3m), or on a host of --ssh that "
     "takes longer to reboot (15m)",
     0, 0},
    {0},
};

static const Option machines[] = {
    SSH_OPTIONS,
    {"at-once", 0, OPTION_COUNT, "N",
     "How many of those hosts work at a time (64; with --on reboot, 1)", 1, 256},
    {"slurm", 0, OPTION_FLAG, NULL, "Run one exclusive job on each chosen node", 0, 0},
    {"partition", 0, OPTION_TEXT, "NAME", "Choose from this partition (the default one)", 0, 0},
    {"nodelist", 0, OPTION_TEXT, "NODES", "Choose these nodes, such as n[1-8] (all)", 0, 0},
    {"constraint", 0, OPTION_TEXT, "FEATURES", "Choose the nodes with these features", 0, 0},
    {"by-feature", 0, OPTION_TEXTS, "FEATURE,...",
     "Compare the groups of nodes that have these features, the baseline first", 0, 0},
    {"sbatch", 0, OPTION_TEXTS, "ARGUMENT",
     "One more argument for sbatch, as in --sbatch=--time=30. Repeat it", 0, 0},
    {"journals", 0, OPTION_TEXT, "FOLDER", "A folder that the nodes share (in your cache folder)",
     0, 0},
    {"detach", 0, OPTION_FLAG, NULL, "Submit and leave; 'mitibench resume' collects", 0, 0},
    {0},
};

static const Option own_command[] = {
    {"name", 0, OPTION_TEXT, "NAME", "Call the test command/NAME (the program's name)", 0, 0},
    {"prepare", 0, OPTION_TEXT, "SCRIPT", "Run this shell command, untimed, before each trial", 0,
     0},
    {"read", 0, OPTION_TEXT, "PATTERN",
     "Score the number that this regular expression's first group finds last in the output, "
     "instead of the wall time",
     0, 0},
    {"unit", 0, OPTION_TEXT, "UNIT", "That number's unit (the one printed after it)", 0, 0},
    {"better", 0, OPTION_CHOICE, "lower|higher",
     "Which way that number is better; needed unless --unit is a time or a rate", 0, 0},
    {0},
};

static const Option how_long[] = {
    {"rounds", 0, OPTION_COUNT, "N",
     "Run exactly this many rounds, with no pilot (8 where configs need a boot)", 1, MAX_ROUNDS},
    {"precision", 0, OPTION_PERCENT, "PERCENT",
     "Have a pilot choose the rounds for intervals of this half-width (1%)", 1, 0},
    {"budget", 0, OPTION_DURATION, "TIME", "End within this time, such as 90s or 10m", 0, 0},
    {"timeout", 0, OPTION_DURATION, "TIME",
     "End a trial that takes longer (60s for a built-in workload, 1h for a command, 10m or more "
     "for the rest)",
     0, 0},
    {"warmup", 0, OPTION_COUNT, "N",
     "Throw away this many trials of each config first (1 in each boot, and for packaged programs)",
     0, 1000},
    {"seed", 0, OPTION_COUNT, "N", "Seed the order within rounds (at random)", 0, G_MAXINT64},
    {0},
};

static const Option saving[] = {
    {"output", 'o', OPTION_TEXT, "FILE",
     "Save the result here, adding to it if it exists (mitibench-DATE-TIME.mitibench)", 0, 0},
    {"title", 0, OPTION_TEXT, "TEXT", "The result's title", 0, 0},
    {"system-name", 0, OPTION_TEXT, "NAME", "This machine's name in the result (its CPU's)", 0, 0},
    {0},
};

// The two commands differ only in their first group of options.
#define GROUPS_AFTER(heading, first)                                                               \
    (const OptionGroup[]) {                                                                        \
        {heading, first}, {"Where", where}, {"Guests", guests}, {"Other machines", machines},      \
            {"Your own command", own_command}, {"How long", how_long}, {"The result", saving}, {   \
            0                                                                                      \
        }                                                                                          \
    }

const Command run_command = {
    .name = "run",
    .summary = "Measure what mitigations cost",
    .usage = "[WORKLOAD|SUITE...] [OPTION...] [-- COMMAND...]",
    .description =
        "Runs workloads or your own command under each config, in rounds of random order, and "
        "gives each cost with its 95% interval. With no workload it runs the suite 'quick', and "
        "with no config it compares what can be switched here. Defaults are in brackets.",
    .groups = GROUPS_AFTER("What to compare", what),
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
    .groups = GROUPS_AFTER("What to split", what_to_split),
    .examples = "  mitibench attribute -- ./my-job\n"
                "  mitibench attribute redis --keep guest-host,guest-guest\n"
                "  mitibench attribute nginx --on reboot --dry-run\n",
    .most_arguments = G_MAXUINT,
    .takes_command = true,
    .run = attribute,
};
