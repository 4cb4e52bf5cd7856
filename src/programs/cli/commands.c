#include "programs/cli/commands.h"

const Command *const commands[] = {&status_command,   &run_command,     &attribute_command,
                                   &estimate_command, &resume_command,  &abort_command,
                                   &report_command,   &merge_command,   &edit_command,
                                   &list_command,     &install_command, NULL};
