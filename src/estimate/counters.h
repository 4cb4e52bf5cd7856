// The kernel's perf counters for crossings. They need root, or CAP_PERFMON and a readable tracefs.
#pragma once

#include "estimate/event.h"

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

// A further kind of counter, in nanoseconds.
enum { COUNTER_CPU_TIME = EVENT_KINDS, COUNTER_KINDS };

typedef struct Counters Counters;

Counters *counters_new(void);
void counters_free(Counters *counters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counters, counters_free)

// Counts a thread, and all that it starts from now on; with `from_exec`, only once it has called
// exec.
void counters_watch_task(Counters *counters, pid_t task, bool from_exec);
// Counts a CPU's system calls.
void counters_watch_cpu(Counters *counters, int cpu);

// NaN unless that kind could be counted on all that is watched.
double counters_read(const Counters *counters, int kind);

// What counting adds to each system call, in seconds.
double counters_overhead(void);
