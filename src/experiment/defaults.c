#include "experiment/defaults.h"

#include "base/codec.h"
#include "base/error.h"
#include "base/system.h"
#include "switch/advice.h"
#include "switch/guest/guest.h"
#include "switch/kernel.h"
#include "switch/reboot/reboot.h"
#include "switch/smt.h"
#include "workload/sensor_metrics.h"

// Leaves a first run time to start, and to find out whether KVM works, within a minute.
enum { FIRST_RUN_SECONDS = 50 };
enum { COUNTING_ROUNDS = 2 };

static bool all_built_in(const Plan *plan) {
    FOR_EACH (const Workload, workload, plan->workloads)
        if (!workload->built_in)
            return false;
    return true;
}

static void add_process_switch(GStrvBuilder *configs, const char *which, SpeculationMode mode,
                               Warnings *warnings) {
    const char *obstacle = speculation_obstacle(which, mode);
    if (mode == SPECULATION_ON)
        obstacle =
            "it is already on for this process; start mitibench from a shell where it is off";
    if (obstacle)
        warn(warnings, "not-compared", "%s was not compared: %s.", which, obstacle);
    else
        g_strv_builder_add(configs, which);
}

static bool compare_live_switches(Plan *plan, Warnings *warnings, GError **error) {
    g_autoptr(GStrvBuilder) configs = g_strv_builder_new();
    g_strv_builder_add(configs, "plain:");
    if (all_built_in(plan))
        g_strv_builder_add(configs, "hardened-build");
    else
        warn(warnings, "not-compared",
             "hardened-build was not compared: only built-in workloads can be rebuilt.");
    Speculation switches = speculation_of_thread();
    add_process_switch(configs, "ssbd", switches.ssbd, warnings);
    add_process_switch(configs, "stibp", switches.stibp, warnings);
    warn(warnings, "not-compared", "smt was not compared: %s.",
         text_or(
             smt_obstacle(),
             "it changes the whole machine, so ask for it with '-c on:smt=on -c no-smt:smt=off'"));
    g_auto(GStrv) arguments = g_strv_builder_end(configs);
    return plan_set_configs(plan, arguments, error);
}

static bool compare_boots(Plan *plan, GError **error) {
    return plan_set_configs(plan, (char *const[]){"off", "default", NULL}, error);
}

// Each option that belongs to some methods only, and to which.
static const struct {
    const char *option, *methods;
} method_options[] = {
    {"kernel", "guest or reboot"},
    {"trials", "guest or reboot"},
    {"boot-timeout", "guest"},
    {"accel", "guest"},
    {"guest-cpu", "guest"},
    {"vcpus", "guest"},
    {"memory", "guest"},
    {"disk", "guest"},
    {"pin", "guest"},
    {"boot-method", "reboot"},
    {"precision", "host"},
};

// A reboot is never implied. NULL when nothing points either way.
static const char *implied_method(const Plan *plan) {
    for (size_t i = 0; i < G_N_ELEMENTS(method_options); i++)
        if (json_object_get(plan->options, method_options[i].option) &&
            text_has(method_options[i].methods, "guest"))
            return "guest";
    FOR_EACH (const Config, config, plan->configs)
        if (config_needs_boot(config))
            return "guest";
    return plan->configs ? "host" : NULL;
}

static bool check_options(const Plan *plan, const char *method, Warnings *warnings,
                          GError **error) {
    if (plan->attributes && text_is(method, "host"))
        return refuse(error, "attribute needs boots, so leave out --on host. 'mitibench "
                             "estimate' needs none.");
    for (size_t i = 0; i < G_N_ELEMENTS(method_options); i++) {
        const char *option = method_options[i].option;
        bool waits_for_host =
            text_is(option, "boot-timeout") && json_object_get(plan->options, "fleet");
        if (!json_object_get(plan->options, option) ||
            text_has(method_options[i].methods, method) || waits_for_host)
            continue;
        if (!text_is(option, "precision"))
            return refuse(error, "--%s is for --on %s, and this run is on %s", option,
                          method_options[i].methods, method);
        warn(warnings, "budget",
             "Boots are too dear for the pilot that --precision needs, so it was not used. Set "
             "--rounds instead.");
    }
    return true;
}

static Site *try_guests(Plan *plan, Warnings *warnings) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(Site) site =
        compare_boots(plan, &cause)
            ? guest_site_new(plan->options, plan->configs, !all_built_in(plan), &cause)
            : NULL;
    if (site && guest_site_try(site, plan_config(plan, 1), &cause))
        return g_steal_pointer(&site);
    g_clear_pointer(&plan->configs, g_ptr_array_unref);
    // With no image of the running kernel, the cause's own remedy would lead to the next refusal.
    g_autofree char *reason =
        text_find(cause->message,
                  kernel_is_installed(system_release()) ? "(.*?)\\.?\\z" : "(.*?)(\\.\\s|\\.?\\z)");
    const char *advice = advice_without_guests();
    bool has_advice = text_has(reason, "mitibench estimate");
    warn(warnings, "not-compared",
         "The kernel's mitigations were not compared, because no guest could be booted: %s.%s%s",
         text_or(reason, cause->message), has_advice ? "" : " ", has_advice ? "" : advice);
    return NULL;
}

static void keep_first_run_short(Plan *plan) {
    if (!plan_is_first_run(plan))
        return;
    plan->budget = FIRST_RUN_SECONDS;
    plan->budget_is_limit = true;
    json_object_set_new(plan->options, "budget", json_real(plan->budget));
}

// Counts repeat, so few trials do. They are taken with the mitigations off, since a retpoline
// turns an indirect branch into a return.
static bool settle_counting(Plan *plan, GError **error) {
    g_autoptr(Texts) sensors = texts_new();
    codec_decode_list(NULL, json_object_get(plan->options, "sensors"), sensors, NULL);
    if (!sensors_include_counts(sensors))
        return true;
    if (!text_is(system_architecture(), "x86_64"))
        return refuse(error, "--sensors counts works on x86-64 only. 'mitibench estimate' needs no "
                             "counts.");
    if (!text_is(json_text_at(plan->options, "accel"), "tcg"))
        return refuse(error, "--sensors counts needs an emulated guest. Add --accel tcg.");
    plan->rounds = plan->rounds > 0 ? plan->rounds : COUNTING_ROUNDS;
    plan->trials = MAX(plan->trials, 1);
    return plan->configs || plan_set_configs(plan, (char *const[]){"off", NULL}, error);
}

Site *defaults_settle(Plan *plan, Warnings *warnings, GError **error) {
    if (!settle_counting(plan, error))
        return NULL;
    const char *asked = text_or(json_text_at(plan->options, "on"), implied_method(plan));
    g_autoptr(Site) site = asked ? NULL : try_guests(plan, warnings);
    if (site)
        keep_first_run_short(plan);
    g_autofree char *method = g_strdup(site ? "guest" : text_or(asked, "host"));
    json_put_text(plan->options, "on", method);
    if (!interrupt_check(error) || !check_options(plan, method, warnings, error) ||
        !plan_assess(plan, error))
        return NULL;
    if (site)
        return g_steal_pointer(&site);
    if (text_is(method, "host"))
        return plan->configs || compare_live_switches(plan, warnings, error)
                   ? host_site_new(plan->options)
                   : NULL;
    if (!plan->configs && !compare_boots(plan, error))
        return NULL;
    if (text_is(method, "reboot"))
        return reboot_site_new(plan->options, plan->configs, error);
    return guest_site_new(plan->options, plan->configs, !all_built_in(plan), error);
}
