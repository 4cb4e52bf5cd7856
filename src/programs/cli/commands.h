// All the commands.
#pragma once

#include "programs/cli/command.h"

// Up to a NULL.
extern const Command *const commands[];
