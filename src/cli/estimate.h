// The parts of `estimate` that other commands use.
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "report/table.h"

// `options` are those of `estimate`. Returns the exit status.
int estimate_and_print(json_t *options, GError **error);

// A table of what sequences_prices gives for each mechanism.
void estimate_append_prices(const json_t *each, const Terminal *terminal, GString *out);
