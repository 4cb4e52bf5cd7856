// A null call, then one load from each page of a working set. What grows with the set is the TLB
// refill that a page table switch leaves behind.
#include "programs/worker/benchmark.h"

#include <sys/syscall.h>

enum { CACHE_LINE = 64 };

static volatile char *pages;
static size_t size, stride;

static void set_up(long count) {
    // The extra line spreads the loads over the cache's sets.
    stride = page_size() + CACHE_LINE;
    size = (size_t)count * stride;
    pages = map_pages(size / page_size() + 1);
    for (size_t offset = 0; offset < size; offset += stride)
        pages[offset] = 1;
}

static void loop(uint64_t iterations) {
    while (iterations--) {
        syscall(SYS_getppid);
        for (size_t offset = 0; offset < size; offset += stride)
            (void)pages[offset];
    }
}

#define WORKING_SET(count)                                                                         \
    BENCHMARK(pages_##count) = {.name = "working-set/" #count "-pages",                            \
                                .title = "Null call, then touch " #count " pages",                 \
                                .version = 1,                                                      \
                                .parameter = (count),                                              \
                                .set_up = set_up,                                                  \
                                .loop = loop}

WORKING_SET(16);
WORKING_SET(128);
WORKING_SET(1024);
