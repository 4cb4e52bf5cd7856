// What the kernel says of the system that this process runs on.
#pragma once

// As `uname -m` and `uname -r` print them.
const char *system_architecture(void);
const char *system_release(void);
long system_mebibytes(void);
