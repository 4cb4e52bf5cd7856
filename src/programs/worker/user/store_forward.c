// Loads that follow stores whose addresses are slow to compute. Under SSBD each load must wait
// for those addresses instead of running ahead.
#include "programs/worker/benchmark.h"

enum { SLOTS = 256 };

static volatile uint64_t stored[SLOTS], loaded[SLOTS];

static void set_up(long unused) {
    (void)unused;
    for (size_t i = 0; i < SLOTS; i++)
        loaded[i] = next_random();
}

static void loop(uint64_t iterations) {
    volatile uint64_t forwarded = 0;
    while (iterations--)
        for (size_t i = 0; i < SLOTS; i++) {
            uint64_t value = loaded[i];
            stored[value * value * 0x9e3779b97f4a7c15U >> 56] = value;
            forwarded = value;
            (void)forwarded;
        }
}

BENCHMARK(store_forward) = {.name = "user/store-forward",
                            .title = "256 loads behind slow stores",
                            .version = 1,
                            .set_up = set_up,
                            .loop = loop};
