// The compiler, Java, Python, and the environment variables that steer programs.
#pragma once

#include "base/map.h"
#include "machine/sysroot.h"

void toolchain_describe(Sysroot *sysroot, TextMap *software, TextMap *details);
