// `estimate`, which `run` falls back on.
#pragma once

#include "base/json.h"

// `options` are those of `estimate`. Returns the exit status.
int estimate_and_print(json_t *options, GError **error);
