// One indirect call to an empty function: predicted, behind a fence, and through a retpoline.
// Written in assembly so that the hardened build leaves all three as they are.
#include "programs/worker/benchmark.h"

__asm__(".pushsection .text\n"
        ".balign 64\n"
        "empty_target: ret\n"
        "    int3\n"
        ".balign 64\n"
        ".globl retpoline_to_rax\n"
        "retpoline_to_rax: call 2f\n"
        "1:  pause\n"
        "    lfence\n"
        "    jmp 1b\n"
        "2:  mov %rax, (%rsp)\n"
        "    ret\n"
        "    int3\n"
        ".popsection");

#define CALL_LOOP(function, sequence)                                                              \
    static void function(uint64_t iterations) {                                                    \
        while (iterations--)                                                                       \
            __asm__ volatile("lea empty_target(%%rip), %%rax\n" sequence : : : "rax");             \
    }

CALL_LOOP(plain_loop, "call *%%rax")
CALL_LOOP(fenced_loop, "lfence\n call *%%rax")
CALL_LOOP(retpoline_loop, "call retpoline_to_rax")

#define SHARED .version = 1, .role = ROLE_INSTRUCTION

BENCHMARK(plain) = {.name = "instruction/indirect-call",
                    .title = "Predicted indirect call",
                    .loop = plain_loop,
                    SHARED};

BENCHMARK(fenced) = {.name = "instruction/retpoline-lfence",
                     .title = "Indirect call after LFENCE",
                     .loop = fenced_loop,
                     SHARED};

BENCHMARK(retpoline) = {.name = "instruction/retpoline",
                        .title = "Indirect call by retpoline",
                        .loop = retpoline_loop,
                        SHARED};
