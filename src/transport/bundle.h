// All that another machine needs of ours: the static programs and the workloads' data.
#pragma once

#include "base/base.h"

// As a tar archive, which is the same for the same files.
GBytes *bundle_archive(GError **error);
bool bundle_unpack(GBytes *archive, const char *folder, GError **error);
