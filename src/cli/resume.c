// mitibench resume
#include "base/list.h"
#include "base/process.h"
#include "cli/command.h"
#include "cli/conduct.h"
#include "cli/console.h"
#include "cli/report.h"
#include "result/database.h"

static bool go_on(Store *store, Invocation *invocation, const char *path, GError **error) {
    g_autoptr(Plan) plan = plan_new(invocation->options, error);
    if (!plan)
        return fail_within(error, "%s: ", path);
    if (!plan->configs || (plan->command && !plan->command->folder))
        return refuse(
            error, "%s: the result is damaged (a run has no plan). Use an undamaged copy.", path);
    g_autoptr(Site) site = conduct_site(plan, error);
    console_say("Going on with the run of %s%s%s", text_or(invocation->started, "unknown date"),
                plan->command ? ": " : "", plan->command ? plan->command->title : "");
    return site && conduct(plan, site, store, invocation, path, error);
}

static int run(json_t *options, GError **error) {
    g_autofree char *path = json_to_bytes(json_array_get(json_object_get(options, "arguments"), 0));
    // Opening it for writing would create it.
    sqlite3 *existing = database_open(path, false, error);
    sqlite3_close(existing);
    g_autoptr(Store) store = existing ? store_open(path, error) : NULL;
    if (!store)
        return EXIT_BAD_INPUT;
    interrupts_catch();
    guint resumed = 0;
    bool fell_short = false;
    FOR_EACH (Invocation, invocation, store_result(store)->invocations) {
        if (invocation_is_finished(invocation))
            continue;
        if (!go_on(store, invocation, path, error))
            return EXIT_FELL_SHORT;
        resumed++;
        fell_short |= invocation_fell_short(invocation);
    }
    if (resumed == 0)
        console_say("Every run in %s has finished; there is nothing to resume.", path);
    return !report_after_run(store_result(store), path, NULL, error) || fell_short;
}

static const Option options[] = {HELP_OPTION, {0}};

const Command resume_command = {
    .name = "resume",
    .summary = "Go on with a run that was interrupted",
    .usage = "RESULT",
    .description = "Runs what is left of each unfinished run in a result, in the same order and "
                   "folder, with this shell's environment. It runs the command that the file "
                   "names, so resume only files that you trust.",
    .groups = (const OptionGroup[]){{"Options", options}, {0}},
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run,
};
