// The agent's two roles.
#pragma once

#include "base/base.h"

// The agent as a guest's first process.
// Builds the guest's file tree, runs the agent proper as the user, and powers off when it ends.
_Noreturn void guest_init(void);

// The agent's side of the protocol that docs/architecture.md describes.
// Answers requests from standard input, one line for each, until the input ends.
bool serve(bool in_guest, GError **error);
