// All the commands.
#pragma once

#include "cli/command.h"

// Up to a NULL.
extern const Command *const commands[];
