// Hybrid CPUs: Intel's performance and efficiency cores, and Arm's big and little ones.
#pragma once

#include "base/cpus.h"

typedef enum { CORES_ALIKE, CORES_PERFORMANCE, CORES_EFFICIENCY, CORES_MIXED } CoreKinds;
extern const char *const core_kinds_names[];

// The kinds among these CPUs of this machine; CORES_ALIKE where the machine has only one kind.
CoreKinds core_kinds_of(const CpuSet *cpus);
