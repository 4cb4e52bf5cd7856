// What is written from the commands' tables.
#pragma once

#include "programs/cli/command.h"

// Manual pages, in roff.
void page_of_program(GString *out);
void page_of_command(const Command *command, GString *out);

// Completion scripts for shells. Names of workloads and presets come from `list --names`.
void completions_for_bash(GString *out);
void completions_for_zsh(GString *out);
void completions_for_fish(GString *out);
