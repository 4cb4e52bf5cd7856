// The Phoronix Test Suite's security string: the kernel's vulnerability files, reworded.
#pragma once

#include "base/json.h"

// As much of a state as the string shows. NULL when it is empty.
json_t *security_to_state(const char *security);
// NULL when the state has no vulnerability files.
char *security_from_state(const json_t *state);
