#include "experiment/departure.h"

#include "base/error.h"
#include "base/files.h"
#include "experiment/boots.h"
#include "switch/reboot/journey.h"
#include "switch/reboot/reboot.h"

enum { MOST_GROUPS_SEEN = 12 };

bool departure_check(const Plan *plan, const char *path, GError **error) {
    g_autoptr(json_t) under_way = journey_load();
    if (under_way)
        return refuse(error, "a run by reboots is already under way. Wait for it, or end it with "
                             "'mitibench abort'.");
    if (plan_can_run_nothing(plan))
        return fail(error, "no workload is ready, so the machine was not rebooted");
    g_autofree char *self = path_of_self();
    if ((path && !reboot_check_lasting(path, "the result", error)) ||
        !reboot_check_lasting(self, "mitibench itself", error) ||
        (plan->command &&
         !reboot_check_lasting(plan->command->folder, "the working folder", error)))
        return false;
    return true;
}

bool departure_begin(const Plan *plan, const Site *site, const char *path, GError **error) {
    g_autoptr(json_t) under_way = site->traits.reboots_host ? journey_load() : json_true();
    // The scheduler caps failed boots; this cap holds even if the scheduler never gets to run.
    int most_boots =
        (plan->attributes ? boots_to_attribute(plan, MOST_GROUPS_SEEN, MOST_GROUPS_SEEN)
                          : boots_planned(plan)) *
            2 +
        (int)(plan->configs->len * (plan->workloads->len + 1)) * MAX_FAILED_BOOTS * 2;
    return under_way ||
           journey_begin(path, loader_choose(plan->options->site->boot_method), most_boots, error);
}
