// Switching by booting a fresh guest of the host's own kernel for each visit.
#pragma once

#include "switch/site.h"

// Refuses, with the remedy, whatever can be known to fail before a boot. `needs_files` says whether
// any workload needs the host's files.
Site *guest_site_new(const json_t *options, const GPtrArray *configs, bool needs_files,
                     GError **error);

// Boots once, briefly: that /dev/kvm opens does not mean that it works.
bool guest_site_try(Site *site, const Config *config, GError **error);
