#include "programs/worker/exchange.h"

#include "programs/worker/benchmark.h"
#include "programs/worker/placement.h"

#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

enum { GO_ON = 1, STOP = 0 };

static Endpoint our_end, their_end;
static long partner_flags;
static pthread_t partner_thread;

static void *echo(void *unused) {
    if (partner_flags & PARTNER_ON_OTHER_CORE)
        pin_to_other_core();
    char byte;
    while (read(their_end.from, &byte, 1) == 1 && byte == GO_ON)
        check_equal(write(their_end.to, &byte, 1), 1, "echo");
    return unused;
}

void exchange_start(Endpoint ours, Endpoint theirs, long flags) {
    our_end = ours;
    their_end = theirs;
    partner_flags = flags;
    if (flags & PARTNER_THREAD) {
        errno = pthread_create(&partner_thread, NULL, echo, NULL);
        check_equal(errno, 0, "pthread_create");
    } else if (check(fork(), "fork") == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        echo(NULL);
        _exit(0);
    }
}

void exchange_loop(uint64_t iterations) {
    char byte = GO_ON;
    while (iterations--) {
        check_equal(write(our_end.to, &byte, 1), 1, "send");
        check_equal(read(our_end.from, &byte, 1), 1, "receive");
    }
}

void exchange_stop(void) {
    char byte = STOP;
    check_equal(write(our_end.to, &byte, 1), 1, "stop the partner");
    if (partner_flags & PARTNER_THREAD)
        pthread_join(partner_thread, NULL);
    else
        check(wait(NULL), "wait");
}
