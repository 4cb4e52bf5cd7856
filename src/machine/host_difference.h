// A guest sees only those CPU features that KVM and QEMU pass on, and picks its mitigations by
// them.
#pragma once

#include "machine/state.h"

// How a guest's mitigations differ from its host's, as a clause; NULL when they do not. The
// mechanisms are compared only if the guest `has_defaults`, as a config may have switched them.
char *host_difference(const State *guest, const State *host, bool has_defaults);
