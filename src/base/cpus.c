#include "base/cpus.h"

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

// A core goes by its first thread.
static int core_of(int cpu) {
    char text[96];
    snprintf(text, sizeof text, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
    FILE *file = fopen(text, "re");
    if (!file)
        return cpu;
    int first = fgets(text, sizeof text, file) ? (int)strtol(text, NULL, 10) : cpu;
    fclose(file);
    return first;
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

Placement cpus_for_worker(const CpuSet *allowed) {
    Placement placement = {-1, -1};
    for (int cpu = MAX_CPUS - 1; cpu >= 0 && placement.other < 0; cpu--) {
        if (!cpus_have(allowed, cpu))
            continue;
        int core = core_of(cpu);
        if (core != cpu && cpus_have(allowed, core))
            continue;
        if (placement.measured < 0)
            placement.measured = cpu;
        else if (core != core_of(placement.measured))
            placement.other = cpu;
    }
    return placement;
}

CpuSet cpus_make_way(void) {
    CpuSet allowed = cpus_allowed();
    Placement placement = cpus_for_worker(&allowed);
    CpuSet measured = cpus_only(placement.measured);
    CpuSet other = cpus_only(placement.other);
    CpuSet spare = cpus_spare(&allowed, &measured);
    spare = cpus_spare(&spare, &other);
    cpus_confine(0, &spare);
    return allowed;
}
