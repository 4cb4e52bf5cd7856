#include "machine/core_kinds.h"

#include "machine/cpu.h"

const char *const core_kinds_names[] = {"", "performance", "efficiency", "mixed", NULL};

// Cores of one kind differ by a few percent in their top speed.
enum { LEAST_PERFORMANCE_CAPACITY = FULL_CAPACITY * 9 / 10 };

CoreKinds core_kinds_of(const CpuSet *cpus) {
    g_autofree char *list = sysroot_read_live(CPU_FOLDER "/online");
    g_autoptr(GArray) online = cpu_list_parse(list);
    unsigned of_machine = 0;
    unsigned of_cpus = 0;
    for (guint i = 0; online && i < online->len; i++) {
        int cpu = g_array_index(online, int, i);
        CoreKinds kind =
            cpu_capacity(cpu) >= LEAST_PERFORMANCE_CAPACITY ? CORES_PERFORMANCE : CORES_EFFICIENCY;
        of_machine |= kind;
        of_cpus |= cpus_have(cpus, cpu) ? kind : 0;
    }
    return of_machine == CORES_MIXED ? (CoreKinds)of_cpus : CORES_ALIKE;
}
