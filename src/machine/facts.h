// A machine's hardware and software, in words for people.
#pragma once

#include "base/json.h"
#include "machine/sysroot.h"

// {hardware, software, details}, each an ordered map of texts. The keys are those of the Phoronix
// Test Suite, so that its results and ours share one table. What was not found is left out.
// `virtual` says whether it is a guest. `cpu` comes from cpu_describe.
json_t *facts_describe(Sysroot *sysroot, const json_t *cpu);

// All the keys that facts_describe can give in that section, in order, up to a NULL.
const char *const *facts_keys(const char *section);
// A key of `details` as a heading: "disk-scheduler" is "Disk scheduler".
char *facts_heading(const char *key);

// Tells machines apart in a result, and cannot be traced back to one.
char *facts_machine_key(Sysroot *sysroot, const json_t *cpu);
