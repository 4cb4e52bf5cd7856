// Disks, and the file system of the working folder.
#pragma once

#include "base/map.h"
#include "machine/sysroot.h"

// Adds Disk to `hardware`, File-System to `software`, and schedulers and mount options to
// `details`.
void storage_describe(Sysroot *sysroot, TextMap *hardware, TextMap *software, TextMap *details);

// Such as "ext4".
char *storage_file_system_of(const char *folder);
