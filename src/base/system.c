#include "base/system.h"

#include <sys/utsname.h>

static const struct utsname *names(void) {
    static struct utsname system;
    uname(&system);
    return &system;
}

const char *system_architecture(void) {
    return names()->machine;
}

const char *system_release(void) {
    return names()->release;
}

long system_mebibytes(void) {
    return sysconf(_SC_PHYS_PAGES) / ((1 << 20) / sysconf(_SC_PAGESIZE));
}
