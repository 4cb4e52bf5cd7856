// One direct call to an empty function that returns in each of the kernel's ways. The entry-time
// untraining of Retbleed and SRSO depends on the kernel's addresses and is not reproduced.
#include "programs/worker/benchmark.h"

__asm__(".pushsection .text\n"
        ".balign 64\n"
        "returns_plainly: ret\n"
        "    int3\n"
        ".balign 64\n"
        "returns_by_thunk: jmp shared_return\n"
        // ITS wants the shared return in the upper half of a cache line.
        ".balign 64\n"
        ".skip 32, 0xcc\n"
        ".globl shared_return\n"
        "shared_return: ret\n"
        "    int3\n"
        ".balign 64\n"
        "returns_safely: jmp safe_return\n"
        ".balign 64\n"
        ".globl safe_return\n"
        "safe_return: call 2f\n"
        "    int3\n"
        // Dropping the newest return address makes the return mispredict every time.
        "2:  lea 8(%rsp), %rsp\n"
        "    ret\n"
        "    int3\n"
        ".popsection");

#define CALL_LOOP(function, target)                                                                \
    static void function(uint64_t iterations) {                                                    \
        while (iterations--)                                                                       \
            __asm__ volatile("call " target);                                                      \
    }

CALL_LOOP(plain_loop, "returns_plainly")
CALL_LOOP(thunk_loop, "returns_by_thunk")
CALL_LOOP(safe_loop, "returns_safely")

#define SHARED .version = 1, .role = ROLE_INSTRUCTION

BENCHMARK(plain) = {
    .name = "instruction/return", .title = "Call and plain return", .loop = plain_loop, SHARED};

BENCHMARK(thunk) = {.name = "instruction/return-thunk",
                    .title = "Call and return by a shared thunk",
                    .loop = thunk_loop,
                    SHARED};

BENCHMARK(safe) = {
    .name = "instruction/safe-ret", .title = "Call and Safe RET", .loop = safe_loop, SHARED};
