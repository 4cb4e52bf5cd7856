// Entry by exception rather than by system call. The pages are given back in batches, whose
// cost is part of the figure.
#include "programs/worker/benchmark.h"

#include <sys/mman.h>

enum { PAGES = 256 };

static char *pages;
static size_t stride;

static void set_up(long unused) {
    (void)unused;
    pages = map_pages(PAGES);
    stride = page_size();
}

static void loop(uint64_t iterations) {
    while (iterations > 0) {
        size_t batch = iterations < PAGES ? iterations : PAGES;
        for (size_t page = 0; page < batch; page++)
            ((volatile char *)pages)[page * stride] = 1;
        check(madvise(pages, batch * stride, MADV_DONTNEED), "madvise");
        iterations -= batch;
    }
}

BENCHMARK(page_fault) = {.name = "memory/fault",
                         .title = "Minor page fault",
                         .version = 1,
                         .set_up = set_up,
                         .loop = loop};
