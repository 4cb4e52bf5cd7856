// The attack paths that mitigations guard, as the kernel's attack vector controls name them.
#pragma once

#include "machine/state.h"

// Up to a NULL: "user-kernel" and so on.
extern const char *const attack_paths[];

// The paths on which `weaker` may guard less. Any change to a vulnerability's text counts, and one
// of a vulnerability that this version does not know counts for every path.
Texts *exposure_paths(const State *stronger, const State *weaker);

// From texts such as "user-kernel,guest-host".
Texts *exposure_parse_paths(const Texts *lists, GError **error);
