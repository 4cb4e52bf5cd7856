// One indirect call in the kernel per descriptor: the worst case for retpolines.
#include "programs/worker/benchmark.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

// Fits under the common limit of 1,024 open files.
enum { DESCRIPTORS = 500 };

static struct pollfd watched[DESCRIPTORS];
static int epoll;

static void open_ready_descriptors(long unused) {
    (void)unused;
    for (int i = 0; i < DESCRIPTORS; i++)
        watched[i] = (struct pollfd){.fd = (int)check(eventfd(1, 0), "eventfd"), .events = POLLIN};
}

static void poll_loop(uint64_t iterations) {
    while (iterations--)
        check_equal(poll(watched, DESCRIPTORS, 0), DESCRIPTORS, "poll");
}

static void set_up_epoll(long unused) {
    open_ready_descriptors(unused);
    epoll = (int)check(epoll_create1(0), "epoll_create1");
    struct epoll_event readable = {.events = EPOLLIN};
    for (int i = 0; i < DESCRIPTORS; i++)
        check(epoll_ctl(epoll, EPOLL_CTL_ADD, watched[i].fd, &readable), "epoll_ctl");
}

static void epoll_loop(uint64_t iterations) {
    static struct epoll_event ready[DESCRIPTORS];
    while (iterations--)
        check_equal(epoll_wait(epoll, ready, DESCRIPTORS, 0), DESCRIPTORS, "epoll_wait");
}

BENCHMARK(many_poll) = {.name = "syscall/poll",
                        .title = "poll of 500 ready descriptors",
                        .version = 1,
                        .set_up = open_ready_descriptors,
                        .loop = poll_loop};

BENCHMARK(many_epoll) = {.name = "syscall/epoll",
                         .title = "epoll of 500 ready descriptors",
                         .version = 1,
                         .set_up = set_up_epoll,
                         .loop = epoll_loop};
