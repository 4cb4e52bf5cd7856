#include "cli/conduct.h"

#include "cli/console.h"
#include "experiment/agent_executor.h"

Site *conduct_site(const Plan *plan, GError **error) {
    (void)plan, (void)error;
    return host_site_new();
}

bool conduct(const Plan *plan, Site *site, Store *store, Invocation *invocation, const char *path,
             GError **error) {
    static const Observer observer = {console_progress, console_warn};
    g_autoptr(Executor) executor = agent_executor_new(site, plan->configs);
    g_autoptr(GError) cause = NULL;
    bool finished =
        experiment_run(plan, executor, store_result(store), store, invocation, &observer, &cause);
    console_progress_end();
    if (finished)
        return true;
    g_autofree char *command =
        text_command_line((char *const[]){"mitibench", "resume", (char *)path, NULL});
    return fail_with(error, cause->domain == MITIBENCH_ERROR ? cause->code : ERROR_FAILED,
                     "%s%s Every finished sample is saved. Go on with: %s", cause->message,
                     g_str_has_suffix(cause->message, ".") ? "" : ".", command);
}
