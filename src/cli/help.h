#pragma once

#include "cli/command.h"

void help_overview(GString *out);
void help_command(const Command *command, GString *out);
