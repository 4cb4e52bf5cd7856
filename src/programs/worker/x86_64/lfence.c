// The Spectre v1 fence with no loads in flight: a floor for its real cost.
#include "programs/worker/benchmark.h"

static void loop(uint64_t iterations) {
    while (iterations--)
        __asm__ volatile("lfence");
}

BENCHMARK(lfence) = {.name = "instruction/lfence",
                     .title = "LFENCE",
                     .version = 1,
                     .role = ROLE_INSTRUCTION,
                     .loop = loop};
