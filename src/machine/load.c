#include "machine/load.h"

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

void load_watch_add(LoadWatch *watch, double seconds, double foreign_seconds) {
    watch->seconds += seconds;
    watch->foreign_seconds += foreign_seconds;
    watch->windows++;
}

void load_watch_judge(LoadWatch *watch, double cpus, Warnings *warnings) {
    double tolerated_cpus = fmax(0.3, cpus / 20);
    // The kernel counts in ticks, so each window can be out by a few.
    double slack = 0.03 * sqrt(watch->windows);
    if (watch->foreign_seconds > tolerated_cpus * watch->seconds + slack)
        warn(warnings, "busy",
             "The machine was busy with other work during the trials. Intervals are wider for it, "
             "and costs may differ from an idle machine's. Stop that work and run again.");
    *watch = (LoadWatch){0};
}
