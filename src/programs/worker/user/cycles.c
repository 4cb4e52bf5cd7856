// A chain of operations that each take one cycle, which turns published cycle counts into time.
#include "programs/worker/benchmark.h"

#ifdef __aarch64__
#define STEP "eor %0, %0, %1"
#else
#define STEP "xor %1, %0"
#endif

static void loop(uint64_t iterations) {
    uint64_t chain = 0;
    while (iterations--)
        __asm__ volatile(".rept 100\n" STEP "\n .endr" : "+r"(chain) : "r"((uint64_t)1) : "cc");
}

BENCHMARK(cycles) = {.name = "instruction/100-cycles",
                     .title = "100 dependent operations of one cycle",
                     .version = 1,
                     .role = ROLE_INSTRUCTION,
                     .loop = loop};
