// The buffer clearing of MDS, TAA, MMIO, RFDS and TSA. Only the memory form clears.
#include "programs/worker/benchmark.h"

static void loop(uint64_t iterations) {
    // SS holds a valid user selector; DS is null in a 64-bit process, which takes a slower path.
    uint16_t selector;
    __asm__ volatile("mov %%ss, %0" : "=r"(selector));
    while (iterations--)
        __asm__ volatile("verw %0" : : "m"(selector) : "cc");
}

BENCHMARK(verw) = {.name = "instruction/verw",
                   .title = "VERW buffer clear",
                   .version = 1,
                   .role = ROLE_INSTRUCTION,
                   .loop = loop};
