#include "programs/worker/benchmark.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>

void fail(const char *what) {
    fprintf(stderr, "%s: %s\n", what, errno ? strerror(errno) : "unexpected result");
    _exit(EXIT_FAILURE);
}

uint32_t next_random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33);
}

size_t page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

char *map_pages(size_t count) {
    size_t size = count * page_size();
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        fail("mmap");
    // Fails only on a kernel that has no huge pages to avoid.
    madvise(pages, size, MADV_NOHUGEPAGE);
    return pages;
}

int scratch_file(size_t size) {
    char name[] = "mitibench-XXXXXX";
    int file = (int)check(mkstemp(name), "create a scratch file");
    check(unlink(name), "unlink");
    char *zeros = map_pages(size / page_size() + 1);
    check_equal(write(file, zeros, size), (long)size, "fill the scratch file");
    return file;
}
