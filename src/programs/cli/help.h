// The list of all commands, and their help.
#pragma once

#include "programs/cli/command.h"

// All the commands.
// Up to a NULL.
extern const Command *const commands[];

// Shared with the manual page.
extern const char help_purpose[], help_start[], help_statuses[];

void help_overview(GString *out);
void help_command(const Command *command, GString *out);
