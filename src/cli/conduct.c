#include "cli/conduct.h"

#include "base/files.h"
#include "base/list.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/report.h"
#include "experiment/agent_executor.h"
#include "experiment/boots.h"
#include "machine/state.h"
#include "switch/expectation.h"
#include "switch/reboot/reboot.h"

#include <stdio.h>

enum { MOST_GROUPS_SEEN = 12 };

void conduct_describe_reboots(const Plan *plan, GString *out) {
    int boots = boots_planned(plan) + 1;
    double seconds =
        boots * (reboot_seconds() + plan->workloads->len) + boots_seconds_of_recipes(plan);
    g_autofree char *summary = g_strdup_printf(
        "This reboots the machine %s%d times by %s, ending every program on it. That takes about "
        "%s%s.",
        plan->attributes ? "about " : "", boots, json_text_at(plan->options, "boot-method"),
        duration_label(seconds).text,
        plan->command ? ", plus two runs or more of your command in each boot" : "");
    text_wrap(out, summary, 0, 80);
    g_autoptr(Sysroot) sysroot = sysroot_live();
    g_autoptr(json_t) state = state_of_machine(sysroot);
    FOR_EACH (const Config, config, plan->configs) {
        g_autofree char *exposed = expectation_of_exposure(config, state);
        g_autofree char *line = g_strdup_printf(
            "Under %s, with all its usual services running, it will be unprotected against: %s.",
            config->name, text_or(exposed, ""));
        if (exposed)
            text_wrap(out, line, 2, 80);
    }
    text_wrap(out,
              "A disk that needs a passphrase, or a TPM that checks the command line, will stop "
              "each boot. 'mitibench abort' ends the run.",
              0, 80);
}

bool conduct_ask_leave(const Plan *plan, const Site *site, const char *path, bool agreed,
                       GError **error) {
    if (!text_is(site->method, "reboot"))
        return true;
    g_autoptr(json_t) under_way = journey_load();
    if (under_way)
        return refuse(error, "a run by reboots is already under way. Wait for it, or end it with "
                             "'mitibench abort'.");
    if (plan_can_run_nothing(plan))
        return fail(error, "no workload is ready, so the machine was not rebooted");
    g_autofree char *self = path_of_self();
    if (!reboot_check_lasting(path, "the result", error) ||
        !reboot_check_lasting(self, "mitibench itself", error) ||
        (plan->command &&
         !reboot_check_lasting(plan->command->folder, "the working folder", error)))
        return false;
    g_autoptr(GString) text = g_string_new("");
    conduct_describe_reboots(plan, text);
    fputs(text->str, stderr);
    return agreed || console_confirm(error);
}

static bool set_out(const Plan *plan, const Site *site, const char *path, GError **error) {
    g_autoptr(json_t) under_way = text_is(site->method, "reboot") ? journey_load() : json_true();
    // The scheduler caps failed boots; this cap holds even if the scheduler never gets to run.
    int most_boots =
        (plan->attributes ? boots_to_attribute(plan, MOST_GROUPS_SEEN, MOST_GROUPS_SEEN)
                          : boots_planned(plan)) *
            2 +
        (int)(plan->configs->len * (plan->workloads->len + 1)) * MAX_FAILED_BOOTS * 2;
    return under_way ||
           journey_begin(path, loader_choose(json_text_at(plan->options, "boot-method")),
                         most_boots, error);
}

int conduct(const Plan *plan, Site *site, Store *store, Invocation *invocation, const char *path,
            GError **error) {
    static const Observer observer = {console_progress, console_warn};
    g_autoptr(Executor) executor = agent_executor_new(site, plan->configs);
    g_autoptr(GError) cause = NULL;
    bool finished =
        set_out(plan, site, path, &cause) &&
        experiment_run(plan, executor, store_result(store), store, invocation, &observer, &cause);
    console_progress_end();
    if (finished)
        return report_after_run(store_result(store), path, NULL, error) &&
                       !invocation_fell_short(invocation)
                   ? 0
                   : EXIT_FELL_SHORT;
    if (error_is(cause, ERROR_REBOOTING)) {
        (void)fail_with(error, ERROR_REBOOTING,
                        "%s. The run goes on by itself; see it with 'mitibench report %s'.",
                        cause->message, path);
        return 0;
    }
    g_autofree char *command =
        text_command_line((char *const[]){"mitibench", "resume", (char *)path, NULL});
    (void)fail_with(error, cause->domain == MITIBENCH_ERROR ? cause->code : ERROR_FAILED,
                    "%s%s Every finished sample is saved. Go on with: %s", cause->message,
                    g_str_has_suffix(cause->message, ".") ? "" : ".", command);
    return EXIT_FELL_SHORT;
}

int conduct_move_on(int status, GError *ending, bool unattended, GError **error) {
    g_autoptr(GError) cause = ending;
    if (error_is(cause, ERROR_REBOOTING)) {
        console_say("Now %s", cause->message);
        g_clear_error(&cause);
        if (interrupt_check(&cause) && journey_depart(&cause))
            return status;
    }
    // A run that a shutdown interrupts goes on after the next boot. Any other end leads home.
    bool rebooting = false;
    g_autoptr(GError) stranded = NULL;
    if (!(unattended && error_is(cause, ERROR_INTERRUPTED) && journey_is_shutting_down()) &&
        !journey_go_home(&rebooting, &stranded))
        console_say("mitibench: the machine could not be put back (%s). Run 'mitibench abort', or "
                    "reboot it.",
                    stranded->message);
    if (rebooting)
        console_say("Rebooting the machine as it was.");
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return stranded ? EXIT_FELL_SHORT : status;
}
