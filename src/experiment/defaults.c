#include "experiment/defaults.h"

#include "base/list.h"
#include "base/warning.h"
#include "machine/speculation.h"
#include "switch/smt.h"

static void add_process_switch(GStrvBuilder *configs, const char *which, SpeculationMode mode,
                               json_t *warnings) {
    const char *obstacle = speculation_obstacle(which, mode);
    if (mode == SPECULATION_ON)
        obstacle =
            "it is already on for this process; start mitibench from a shell where it is off";
    if (obstacle)
        warn(warnings, "not-compared", "%s was not compared: %s.", which, obstacle);
    else
        g_strv_builder_add(configs, which);
}

bool defaults_for_host(Plan *plan, json_t *warnings, GError **error) {
    g_autoptr(GStrvBuilder) configs = g_strv_builder_new();
    g_strv_builder_add(configs, "plain:");
    bool all_built_in = true;
    FOR_EACH (const Workload, workload, plan->workloads)
        all_built_in &= workload->built_in;
    if (all_built_in)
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
