// Completion scripts for shells. Names of workloads and presets come from `list --names`.
#pragma once

#include "base/common.h"

void completions_for_bash(GString *out);
void completions_for_zsh(GString *out);
void completions_for_fish(GString *out);
