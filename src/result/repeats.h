// Configs such as off-1 and off-2, which are boots of one config.
#pragma once

#include "result/result.h"

// The name less its number; NULL when it has none. Free it.
char *repeat_base_name(const char *config);

// A new result, in which each such run is a boot of the config without the number. It uses up the
// given one, which can then only be freed.
Result *result_join_repeats(Result *result);
