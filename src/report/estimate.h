// An estimate in words, from its JSON.
#pragma once

#include "base/json.h"
#include "report/table.h"

void estimate_append(const json_t *estimate, const Terminal *terminal, GString *out);
// A table of what sequences_prices gives for each mechanism.
void estimate_append_prices(const json_t *each, const Terminal *terminal, GString *out);
