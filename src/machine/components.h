// The parts of a machine's facts, each of which has its own source file.
#pragma once

#include "machine/sysroot.h"

// Monitors, the desktop and the graphics stack.
void display_describe(Sysroot *sysroot, TextMap *hardware, TextMap *software);

// Adds Chipset, Graphics, Audio and Network, named from the system's pci.ids.
void pci_describe(Sysroot *sysroot, TextMap *hardware);

// Joins equal texts of an array as "2 x A + B". NULL for an empty one.
char *devices_summary(const Texts *names);

// Adds Disk, the working folder's File-System, and schedulers and mount options.
void storage_describe(Sysroot *sysroot, TextMap *hardware, TextMap *software, TextMap *details);

// Such as "ext4".
char *storage_file_system_of(const char *folder);

// The compiler, Java, Python, and the environment variables that steer programs.
void toolchain_describe(Sysroot *sysroot, TextMap *software, TextMap *details);
