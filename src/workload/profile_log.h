// Reading a Phoronix Test Suite profile's log by its results-definition.xml.
#pragma once

#include "base/json.h"
#include "workload/output.h"

// Each parser is an object of its ResultsParser's elements, with the `marker` to look for and the
// index of its `metric`. A reading that none gives is NaN. Fails when no parser finds anything.
bool profile_log_read(const json_t *parsers, const char *log, Reading *readings, guint count,
                      GError **error);
