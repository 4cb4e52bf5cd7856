// Kernel entry and exit with almost nothing between: PTI, VERW, IBRS and BHB clearing in full.
#include "programs/worker/benchmark.h"

#include <sys/syscall.h>

static void loop(uint64_t iterations) {
    // Raw, so that no libc cache or vDSO can answer in the kernel's place.
    while (iterations--)
        syscall(SYS_getppid);
}

BENCHMARK(null_call) = {
    .name = "syscall/null", .title = "Null system call", .version = 1, .loop = loop};
