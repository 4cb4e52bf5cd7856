// The compiler, Java, Python, and the environment variables that steer programs.
#pragma once

#include "base/json.h"
#include "machine/sysroot.h"

void toolchain_describe(Sysroot *sysroot, json_t *software, json_t *details);
