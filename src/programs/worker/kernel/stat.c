// Path lookup makes many kernel calls per crossing, which shows return thunks and Safe RET.
#include "programs/worker/benchmark.h"

#include <sys/stat.h>

enum { DEPTH = 16 };

static char path[128] = "mitibench-XXXXXX";

static void set_up(long unused) {
    (void)unused;
    if (!mkdtemp(path))
        fail("mkdtemp");
    for (int level = 1; level < DEPTH; level++) {
        memcpy(path + strlen(path), "/deep", sizeof "/deep");
        check(mkdir(path, 0700), "mkdir");
    }
}

static void loop(uint64_t iterations) {
    struct stat status;
    while (iterations--)
        check(stat(path, &status), "stat");
}

static void clean_up(void) {
    for (int level = 0; level < DEPTH; level++) {
        check(rmdir(path), "rmdir");
        char *slash = strrchr(path, '/');
        if (slash)
            *slash = '\0';
    }
}

BENCHMARK(deep_stat) = {.name = "syscall/stat",
                        .title = "stat of a path 16 folders deep",
                        .version = 1,
                        .set_up = set_up,
                        .loop = loop,
                        .clean_up = clean_up};
