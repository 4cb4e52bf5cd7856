// Creating a task with no new address space.
#include "programs/worker/benchmark.h"

#include <pthread.h>

static void *finish(void *unused) {
    return unused;
}

static void loop(uint64_t iterations) {
    while (iterations--) {
        pthread_t thread;
        errno = pthread_create(&thread, NULL, finish, NULL);
        check_equal(errno, 0, "pthread_create");
        pthread_join(thread, NULL);
    }
}

BENCHMARK(thread_create) = {
    .name = "process/thread", .title = "Create and join a thread", .version = 1, .loop = loop};
