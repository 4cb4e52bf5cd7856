// --plan: options, workloads, a command and configs from a YAML file.
#pragma once

#include "programs/cli/options.h"

// Adds what the file sets to `options`, where the command line has not set it.
bool plan_file_apply(const char *path, const OptionGroup *groups, json_t *options, GError **error);
