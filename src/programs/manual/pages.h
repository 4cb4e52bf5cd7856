// Manual pages, in roff.
#pragma once

#include "programs/cli/command.h"

void page_of_program(GString *out);
void page_of_command(const Command *command, GString *out);
