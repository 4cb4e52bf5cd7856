// What people paste to tell of a machine: lscpu's text or JSON, or `grep . vulnerabilities/*`.
#pragma once

#include "base/base.h"

enum { MAX_PASTED_BYTES = 1 << 20 };

// The files of /proc and /sys that the text stands for, by their paths.
TextMap *pasted_files(const char *text, GError **error);
