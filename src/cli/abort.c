// mitibench abort
#include "cli/command.h"

static int run(json_t *options, GError **error) {
    (void)options;
    return refuse(error, "no run by reboots is under way");
}

static const Option options[] = {HELP_OPTION, {0}};

const Command abort_command = {
    .name = "abort",
    .summary = "End a run by reboots, and boot the machine as it was",
    .usage = "",
    .description = "Ends a run by reboots.",
    .groups = (const OptionGroup[]){{"Options", options}, {0}},
    .run = run,
};
