// Monitors, the desktop and the graphics stack.
#pragma once

#include "base/map.h"
#include "machine/sysroot.h"

void display_describe(Sysroot *sysroot, TextMap *hardware, TextMap *software);
