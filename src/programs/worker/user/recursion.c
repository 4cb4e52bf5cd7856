// Direct calls and their returns, deeper than any return predictor.
#include "programs/worker/benchmark.h"

enum { DEPTH = 256 };

__attribute__((noinline)) static uint64_t descend(uint64_t depth) {
    if (depth == 0)
        return 0;
    uint64_t below = descend(depth - 1);
    // Keeps the call out of tail position, where it would become a loop.
    OPAQUE(below);
    return below + 1;
}

static void loop(uint64_t iterations) {
    while (iterations--)
        check_equal((long)descend(DEPTH), DEPTH, "recursion");
}

BENCHMARK(recursion) = {
    .name = "user/recursion", .title = "Recurse 256 calls deep", .version = 1, .loop = loop};
