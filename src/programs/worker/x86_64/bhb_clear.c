// BHI's software sequence: enough taken branches to push everything out of the branch history.
#include "programs/worker/benchmark.h"

// Five levels of calls with five taken jumps a level, unwound by real returns.
__asm__(".pushsection .text\n"
        ".balign 64\n"
        "scrub_history: mov $5, %edx\n"
        "    call descend\n"
        "    lfence\n"
        "    ret\n"
        ".balign 64\n"
        "descend: call hop\n"
        "    ret\n"
        ".balign 64\n"
        "hop: mov $5, %esi\n"
        "1:  jmp 2f\n"
        "    int3\n"
        "2:  dec %esi\n"
        "    jnz 1b\n"
        "    dec %edx\n"
        "    jnz descend\n"
        "    ret\n"
        ".popsection");

static void loop(uint64_t iterations) {
    while (iterations--)
        __asm__ volatile("call scrub_history" : : : "rdx", "rsi", "cc");
}

BENCHMARK(bhb_clear) = {.name = "instruction/bhb-clear",
                        .title = "Branch history clearing loop",
                        .version = 1,
                        .role = ROLE_INSTRUCTION,
                        .loop = loop};
