// Monitors, the desktop and the graphics stack.
#pragma once

#include "base/json.h"
#include "machine/sysroot.h"

void display_describe(Sysroot *sysroot, json_t *hardware, json_t *software);
