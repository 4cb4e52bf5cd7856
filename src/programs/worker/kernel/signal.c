// Sending, delivering and returning from a signal: two kernel crossings and a saved frame.
#include "programs/worker/benchmark.h"

#include <signal.h>

static volatile sig_atomic_t delivered;
static pid_t self;

static void note_delivery(int number) {
    delivered = number;
}

static void set_up(long unused) {
    (void)unused;
    self = getpid();
    struct sigaction action = {.sa_handler = note_delivery};
    check(sigaction(SIGUSR1, &action, NULL), "sigaction");
}

static void loop(uint64_t iterations) {
    while (iterations--) {
        delivered = 0;
        kill(self, SIGUSR1);
        check_equal(delivered, SIGUSR1, "deliver the signal");
    }
}

BENCHMARK(signal_self) = {.name = "syscall/signal",
                          .title = "Send and handle a signal",
                          .version = 1,
                          .set_up = set_up,
                          .loop = loop};
