// The agent's side of the protocol that docs/architecture.md describes.
#pragma once

#include "base/common.h"

// Answers requests from standard input, one line for each, until the input ends.
bool serve(bool in_guest, GError **error);
