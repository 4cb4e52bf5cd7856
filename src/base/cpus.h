// Sets of CPUs, and who runs on which. The worker links this too, so it uses the C library only.
#pragma once

#include <sched.h>
#include <stdbool.h>

enum { MAX_CPUS = 8192 };

typedef struct {
    cpu_set_t of[MAX_CPUS / CPU_SETSIZE];
} CpuSet;

// The calling thread's.
CpuSet cpus_allowed(void);
CpuSet cpus_only(int cpu);
bool cpus_have(const CpuSet *cpus, int cpu);
int cpus_count(const CpuSet *cpus);
void cpus_add(CpuSet *cpus, int cpu);
// Of a thread, or with 0 of the caller. False with errno set.
bool cpus_confine(pid_t thread, const CpuSet *cpus);
// What is left without the cores of the busy CPUs; failing that, without those CPUs; else all.
CpuSet cpus_spare(const CpuSet *cpus, const CpuSet *busy);

// How strong its core is, up to FULL_CAPACITY for the machine's strongest kind.
enum { FULL_CAPACITY = 1024 };
int cpu_capacity(int cpu);

// Where a built-in workload runs: on the first thread of the last of the strongest cores, which
// stays online when SMT is switched off, and with any partner on that of the next. `other` is -1
// without one.
typedef struct {
    int measured, other;
} Placement;

Placement cpus_for_worker(const CpuSet *allowed);
// Moves the caller out of a built-in workload's way.
void cpus_make_way(void);
