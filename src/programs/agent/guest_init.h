// The agent as a guest's first process.
#pragma once

// Builds the guest's file tree, runs the agent proper as the user, and powers off when it ends.
_Noreturn void guest_init(void);
