#include "base/cpus.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

CpuSet cpus_allowed(void) {
    CpuSet cpus = {0};
    sched_getaffinity(0, sizeof cpus, cpus.of);
    return cpus;
}

CpuSet cpus_only(int cpu) {
    CpuSet cpus = {0};
    cpus_add(&cpus, cpu);
    return cpus;
}

bool cpus_have(const CpuSet *cpus, int cpu) {
    return CPU_ISSET_S(cpu, sizeof *cpus, cpus->of);
}

int cpus_count(const CpuSet *cpus) {
    return CPU_COUNT_S(sizeof *cpus, cpus->of);
}

void cpus_add(CpuSet *cpus, int cpu) {
    CPU_SET_S(cpu, sizeof *cpus, cpus->of);
}

bool cpus_confine(pid_t thread, const CpuSet *cpus) {
    return sched_setaffinity(thread, sizeof *cpus, cpus->of) == 0;
}

static int number_for(int cpu, const char *name, int fallback) {
    char text[96];
    snprintf(text, sizeof text, "/sys/devices/system/cpu/cpu%d/%s", cpu, name);
    FILE *file = fopen(text, "re");
    if (!file)
        return fallback;
    int number = fgets(text, sizeof text, file) ? (int)strtol(text, NULL, 10) : fallback;
    fclose(file);
    return number;
}

// A core goes by its first thread.
static int core_of(int cpu) {
    return number_for(cpu, "topology/thread_siblings_list", cpu);
}

// Intel lists its efficiency cores, as in "16-23,30".
static bool is_atom(int cpu) {
    FILE *file = fopen("/sys/devices/cpu_atom/cpus", "re");
    if (!file)
        return false;
    char list[1024];
    bool listed = false;
    for (char *at = fgets(list, sizeof list, file); at && isdigit(*at); at += *at == ',') {
        long first = strtol(at, &at, 10);
        long last = *at == '-' ? strtol(at + 1, &at, 10) : first;
        listed |= cpu >= first && cpu <= last;
    }
    fclose(file);
    return listed;
}

// With SMT, Intel's capacities all read the same.
int cpu_capacity(int cpu) {
    return number_for(cpu, "cpu_capacity", FULL_CAPACITY) / (is_atom(cpu) ? 2 : 1);
}

CpuSet cpus_spare(const CpuSet *cpus, const CpuSet *busy) {
    CpuSet busy_cores = {0};
    for (int cpu = 0; cpu < MAX_CPUS; cpu++)
        if (cpus_have(busy, cpu))
            cpus_add(&busy_cores, core_of(cpu));
    CpuSet on_other_cores = {0};
    CpuSet siblings = {0};
    for (int cpu = 0; cpu < MAX_CPUS; cpu++)
        if (cpus_have(cpus, cpu) && !cpus_have(busy, cpu))
            cpus_add(cpus_have(&busy_cores, core_of(cpu)) ? &siblings : &on_other_cores, cpu);
    if (cpus_count(&on_other_cores) > 0)
        return on_other_cores;
    return cpus_count(&siblings) > 0 ? siblings : *cpus;
}

// -1 when none is allowed but on that core.
static int strongest_cpu(const CpuSet *allowed, int taken_core) {
    int strongest = -1;
    int most = -1;
    for (int cpu = MAX_CPUS - 1; cpu >= 0 && most < FULL_CAPACITY; cpu--) {
        if (!cpus_have(allowed, cpu))
            continue;
        int core = core_of(cpu);
        if (core == taken_core || (core != cpu && cpus_have(allowed, core)))
            continue;
        int capacity = cpu_capacity(cpu);
        if (capacity > most) {
            strongest = cpu;
            most = capacity;
        }
    }
    return strongest;
}

Placement cpus_for_worker(const CpuSet *allowed) {
    int measured = strongest_cpu(allowed, -1);
    return (Placement){measured, strongest_cpu(allowed, core_of(measured))};
}

void cpus_make_way(void) {
    CpuSet allowed = cpus_allowed();
    Placement placement = cpus_for_worker(&allowed);
    CpuSet measured = cpus_only(placement.measured);
    CpuSet other = cpus_only(placement.other);
    CpuSet spare = cpus_spare(&allowed, &measured);
    spare = cpus_spare(&spare, &other);
    cpus_confine(0, &spare);
}
