// The options of `run` and `attribute`, which differ only in their first group.
#pragma once

#include "programs/cli/options.h"

extern const OptionGroup run_options[], attribute_options[];
