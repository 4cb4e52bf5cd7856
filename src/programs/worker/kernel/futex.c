// The wake that a contended lock makes on release, here with nobody waiting.
#include "programs/worker/benchmark.h"

#include <linux/futex.h>
#include <sys/syscall.h>

static void loop(uint64_t iterations) {
    static uint32_t word;
    while (iterations--)
        check(syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0), "futex");
}

BENCHMARK(futex_wake) = {
    .name = "syscall/futex", .title = "Futex wake", .version = 1, .loop = loop};
