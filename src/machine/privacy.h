// Results and captures get published, so what identifies a machine or its owner is taken out.
#pragma once

#include "base/base.h"

// Blanks the values of parameters that name disks, hosts or secrets, and drops init's arguments.
char *privacy_scrub_cmdline(const char *cmdline);

GBytes *privacy_scrub_file(const char *path, GBytes *contents);
