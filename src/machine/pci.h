// PCI devices by class, named from the system's pci.ids.
#pragma once

#include "base/map.h"
#include "base/texts.h"
#include "machine/sysroot.h"

// Adds Chipset, Graphics, Audio and Network where there are such devices.
void pci_describe(Sysroot *sysroot, TextMap *hardware);

// Joins equal texts of an array as "2 x A + B". NULL for an empty one.
char *devices_summary(const Texts *names);
