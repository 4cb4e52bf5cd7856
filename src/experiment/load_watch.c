#include "experiment/load_watch.h"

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
