// Making and removing a mapping that is never touched, so that no fault is counted with it.
#include "programs/worker/benchmark.h"

#include <sys/mman.h>

enum { SIZE = 64 * 1024 };

static void loop(uint64_t iterations) {
    while (iterations--) {
        void *area = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (area == MAP_FAILED)
            fail("mmap");
        check(munmap(area, SIZE), "munmap");
    }
}

BENCHMARK(map_unmap) = {
    .name = "memory/mmap", .title = "Map and unmap 64 KiB", .version = 1, .loop = loop};
