#include "worker/placement.h"

#include "worker/benchmark.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_CPUS = 8192 };

static int measured_cpu = -1;
static int other_cpu = -1;

static int first_sibling(int cpu) {
    char text[96];
    snprintf(text, sizeof text, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
    FILE *file = fopen(text, "re");
    if (!file)
        return cpu;
    int first = fgets(text, sizeof text, file) ? (int)strtol(text, NULL, 10) : cpu;
    fclose(file);
    return first;
}

static void choose_cpus(void) {
    cpu_set_t allowed[MAX_CPUS / CPU_SETSIZE];
    check(sched_getaffinity(0, sizeof allowed, allowed), "sched_getaffinity");
    for (int cpu = MAX_CPUS - 1; cpu >= 0 && other_cpu < 0; cpu--) {
        if (!CPU_ISSET_S(cpu, sizeof allowed, allowed))
            continue;
        int first = first_sibling(cpu);
        if (first != cpu && CPU_ISSET_S(first, sizeof allowed, allowed))
            continue;
        if (measured_cpu < 0)
            measured_cpu = cpu;
        else if (first != first_sibling(measured_cpu))
            other_cpu = cpu;
    }
}

static void pin(int cpu) {
    cpu_set_t only[MAX_CPUS / CPU_SETSIZE];
    CPU_ZERO_S(sizeof only, only);
    CPU_SET_S(cpu, sizeof only, only);
    check(sched_setaffinity(0, sizeof only, only), "sched_setaffinity");
}

void pin_to_measured_cpu(void) {
    if (measured_cpu < 0)
        choose_cpus();
    pin(measured_cpu);
}

void pin_to_other_core(void) {
    pin(other_cpu);
}

const char *lacks_other_core(void) {
    return other_cpu < 0 ? "it needs two cores, and only one is available" : NULL;
}
