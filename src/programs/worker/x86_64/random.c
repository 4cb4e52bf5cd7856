// The SRBDS microcode slows both instructions. An attempt that finds no entropy counts too.
#include "programs/worker/benchmark.h"

#include <cpuid.h>

enum { EAX, EBX, ECX, EDX };

static unsigned cpuid(unsigned leaf, int wanted) {
    unsigned registers[4] = {0};
    __get_cpuid_count(leaf, 0, &registers[EAX], &registers[EBX], &registers[ECX], &registers[EDX]);
    return registers[wanted];
}

static const char *lacks_rdrand(void) {
    return cpuid(1, ECX) & bit_RDRND ? NULL : "this CPU has no RDRAND";
}

static const char *lacks_rdseed(void) {
    return cpuid(7, EBX) & bit_RDSEED ? NULL : "this CPU has no RDSEED";
}

static void rdrand_loop(uint64_t iterations) {
    while (iterations--)
        __asm__ volatile("rdrand %%rax" : : : "rax", "cc");
}

static void rdseed_loop(uint64_t iterations) {
    while (iterations--)
        __asm__ volatile("rdseed %%rax" : : : "rax", "cc");
}

#define SHARED .version = 1, .role = ROLE_INSTRUCTION

BENCHMARK(rdrand) = {.name = "instruction/rdrand",
                     .title = "RDRAND",
                     .unsupported = lacks_rdrand,
                     .loop = rdrand_loop,
                     SHARED};

BENCHMARK(rdseed) = {.name = "instruction/rdseed",
                     .title = "RDSEED",
                     .unsupported = lacks_rdseed,
                     .loop = rdseed_loop,
                     SHARED};
