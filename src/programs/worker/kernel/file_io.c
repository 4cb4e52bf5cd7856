// Copies one page out of or into the page cache, through the file system's indirect calls.
#include "programs/worker/benchmark.h"

static char buffer[4096];
static int file;

static void set_up(long unused) {
    (void)unused;
    file = scratch_file(sizeof buffer);
}

static void read_loop(uint64_t iterations) {
    while (iterations--)
        check_equal(pread(file, buffer, sizeof buffer, 0), sizeof buffer, "pread");
}

static void write_loop(uint64_t iterations) {
    while (iterations--)
        check_equal(pwrite(file, buffer, sizeof buffer, 0), sizeof buffer, "pwrite");
}

BENCHMARK(file_read) = {.name = "syscall/read",
                        .title = "Read 4 KiB of a cached file",
                        .version = 1,
                        .set_up = set_up,
                        .loop = read_loop};

BENCHMARK(file_write) = {.name = "syscall/write",
                         .title = "Write 4 KiB of a cached file",
                         .version = 1,
                         .set_up = set_up,
                         .loop = write_loop};
