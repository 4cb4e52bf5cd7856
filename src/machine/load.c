#include "machine/load.h"

#include "base/units.h"
#include "machine/sysroot.h"

#include <sys/resource.h>

static double own_seconds(int who) {
    struct rusage usage;
    getrusage(who, &usage);
    return seconds_of_timeval(usage.ru_utime) + seconds_of_timeval(usage.ru_stime);
}

double load_foreign_seconds(void) {
    enum { USER = 1, NICE, SYSTEM, STEAL = 8 };
    g_autoptr(Sysroot) sysroot = sysroot_live();
    g_auto(GStrv) lines = g_strsplit(text_or(sysroot_read(sysroot, "/proc/stat"), "\n"), "\n", 2);
    g_auto(GStrv) fields = text_words(lines[0]);
    if (g_strv_length(fields) <= STEAL)
        return 0;
    // Interrupt time is left out: the workload's own I/O causes it.
    double ticks = g_ascii_strtod(fields[USER], NULL) + g_ascii_strtod(fields[NICE], NULL) +
                   g_ascii_strtod(fields[SYSTEM], NULL) + g_ascii_strtod(fields[STEAL], NULL);
    return ticks / (double)sysconf(_SC_CLK_TCK) - own_seconds(RUSAGE_SELF) -
           own_seconds(RUSAGE_CHILDREN);
}
