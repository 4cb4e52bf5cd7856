// What the kernel says of the system that this process runs on.
#pragma once

#include "base/libc.h"

// As `uname -m` and `uname -r` print them.
const char *system_architecture(void);
const char *system_release(void);
long system_mebibytes(void);
#define system_is_arm() text_is(system_architecture(), "aarch64")
