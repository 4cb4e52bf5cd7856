// Creating and ending an address space, with and without loading a program into it.
#include "programs/worker/benchmark.h"

#include <sys/wait.h>

static void wait_for_success(long child) {
    int status;
    check(waitpid((pid_t)child, &status, 0), "waitpid");
    check_equal(status, 0, "the child");
}

static void fork_loop(uint64_t iterations) {
    while (iterations--) {
        long child = check(fork(), "fork");
        if (child == 0)
            _exit(0);
        wait_for_success(child);
    }
}

static void exec_loop(uint64_t iterations) {
    // The worker itself is the target: it is static, and sure to be there.
    char *const arguments[] = {"worker", "--exit", NULL};
    char *const environment[] = {NULL};
    while (iterations--) {
        long child = check(fork(), "fork");
        if (child == 0) {
            execve("/proc/self/exe", arguments, environment);
            fail("execve");
        }
        wait_for_success(child);
    }
}

BENCHMARK(fork_exit) = {
    .name = "process/fork", .title = "Fork, exit and wait", .version = 1, .loop = fork_loop};

BENCHMARK(fork_exec) = {.name = "process/exec",
                        .title = "Fork, exec a static program and wait",
                        .version = 1,
                        .loop = exec_loop};
