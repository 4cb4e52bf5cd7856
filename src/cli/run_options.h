// The options of `run` and `attribute`, which differ only in their first group.
#pragma once

#include "cli/options.h"

extern const OptionGroup run_options[], attribute_options[];
