// mitibench abort
#include "cli/command.h"
#include "cli/console.h"
#include "switch/reboot/homeward.h"

static int run(void *options, GError **error) {
    (void)options;
    bool rebooting = false;
    if (!homeward_abort(&rebooting, error))
        return EXIT_FELL_SHORT;
    console_say("The run has been ended, and its samples are kept. %s",
                rebooting ? "Rebooting the machine as it was."
                          : "The machine is booted as it was.");
    return 0;
}

static const Option options[] = {HELP_OPTION, {0}};

const Command abort_command = {
    .name = "abort",
    .summary = "End a run by reboots, and boot the machine as it was",
    .usage = "[OPTION...]",
    .description = "Stops the run that --on reboot started, removes its boot entry and its systemd "
                   "unit, and reboots at once unless the machine is already booted as it began. "
                   "'mitibench resume' can go on with the run later.",
    .groups = (const OptionGroup[]){{"Options", options}, {0}},
    .codec = &(const Codec){.fields = (const CodecField[]){{0}}},
    .run = run,
};
