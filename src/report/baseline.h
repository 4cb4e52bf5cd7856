// Which run the costs of a system are given against.
#pragma once

#include "result/result.h"

// `system` is the result's own text. `asked` names a config, or is NULL.
const Run *baseline_of(const Result *result, const char *system, const char *asked);
