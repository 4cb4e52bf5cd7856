// Noticing that other work shared the machine with the trials.
#pragma once

#include "base/base.h"
// The CPU seconds since boot that went to anything but this process and its descendants, with time
// stolen by a hypervisor. Only differences mean anything.
double load_foreign_seconds(void);

typedef struct {
    double seconds;         // watched
    double foreign_seconds; // of CPU time that others took meanwhile
    int windows;
} LoadWatch;

void load_watch_add(LoadWatch *watch, double seconds, double foreign_seconds);

// Warns if a machine of that many CPUs was busy, and starts afresh.
void load_watch_judge(LoadWatch *watch, double cpus, Warnings *warnings);
