// One chain of multiplications in registers: no call, load or crossing for a mitigation to slow.
// A cost here means that something other than a mitigation differs.
#include "programs/worker/benchmark.h"

static void loop(uint64_t iterations) {
    uint64_t value = 3;
    while (iterations--) {
#pragma GCC unroll 16
        for (int step = 0; step < 16; step++) {
            value = value * value + 1;
            OPAQUE(value);
        }
    }
}

BENCHMARK(arithmetic) = {.name = "control/arithmetic",
                         .title = "16 dependent multiplications",
                         .version = 1,
                         .role = ROLE_CONTROL,
                         .loop = loop};
