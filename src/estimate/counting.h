// Counting the crossings of a command, a process or the whole machine.
#pragma once

#include "base/error.h"
#include "estimate/event.h"

#include <sys/types.h>

typedef struct {
    double of[EVENT_KINDS];     // NaN when not counted
    bool only_reads_and_writes; // of the system calls
    // Less what the counting took, which is `overhead`. Only a command has a wall time of its own.
    double wall, user, system, overhead;
    double watched;
} Counts;

// It runs with our input, and writes to our standard error.
bool count_command(char *const *arguments, Counts *counts, GError **error);
bool count_process(pid_t process, double seconds, Counts *counts, GError **error);
bool count_system(double seconds, Counts *counts, GError **error);
