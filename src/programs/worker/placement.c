#include "programs/worker/placement.h"

#include "base/cpus.h"
#include "programs/worker/benchmark.h"

static Placement placement;

static void pin(int cpu) {
    CpuSet only = cpus_only(cpu);
    check_equal(cpus_confine(0, &only), true, "sched_setaffinity");
}

void pin_to_measured_cpu(void) {
    CpuSet allowed = cpus_allowed();
    placement = cpus_for_worker(&allowed);
    pin(placement.measured);
}

void pin_to_other_core(void) {
    pin(placement.other);
}

const char *lacks_other_core(void) {
    return placement.other < 0 ? "it needs two cores, and only one is available" : NULL;
}
