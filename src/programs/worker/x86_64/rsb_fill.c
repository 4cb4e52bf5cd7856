// Overwriting the return stack buffer with calls that never return. The mispredicted returns
// that follow in real code are not in these figures.
#include "programs/worker/benchmark.h"

#define DEAD_END_CALLS(count)                                                                      \
    ".rept " #count "\n call 1f\n int3\n 1:\n .endr\n add $(8 * " #count "), %%rsp\n"

static void fill_loop(uint64_t iterations) {
    while (iterations--)
        __asm__ volatile(DEAD_END_CALLS(32) "lfence" : : : "cc");
}

static void barrier_loop(uint64_t iterations) {
    while (iterations--)
        __asm__ volatile(DEAD_END_CALLS(1) "lfence" : : : "cc");
}

// Approximate: a chain of 16 calls and returns that each shift the depth counter, which empties
// it once and so costs one refill. The kernel's counter is per CPU.
static void call_depth_loop(uint64_t iterations) {
    static uint64_t depth;
    while (iterations--)
        __asm__ volatile(".rept 16\n sarq $5, %0\n .endr\n"
                         ".rept 16\n shlq $5, %0\n .endr\n" DEAD_END_CALLS(16) "movq $-1, %0"
                         : "+m"(depth)
                         :
                         : "cc");
}

#define SHARED .version = 1, .role = ROLE_INSTRUCTION

BENCHMARK(fill) = {
    .name = "instruction/rsb-fill", .title = "Fill 32 RSB entries", .loop = fill_loop, SHARED};

BENCHMARK(barrier) = {.name = "instruction/pbrsb",
                      .title = "Post-barrier RSB sequence",
                      .loop = barrier_loop,
                      SHARED};

BENCHMARK(call_depth) = {.name = "instruction/call-depth",
                         .title = "Track 16 call levels, then refill",
                         .loop = call_depth_loop,
                         SHARED};
