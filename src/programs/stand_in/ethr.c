// The round trip of one byte on a loopback connection between two processes. They wait in epoll,
// as the original's Go runtime does.
#include "programs/stand_in/stand_in.h"

#include <fcntl.h>
#include <math.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/wait.h>

enum { TRIPS_A_BATCH = 1000 };

static int watch(int connection) {
    int on = 1;
    check(setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "TCP_NODELAY");
    check(fcntl(connection, F_SETFL, O_NONBLOCK), "fcntl");
    int watcher = (int)check(epoll_create1(0), "epoll_create1");
    check(epoll_ctl(watcher, EPOLL_CTL_ADD, connection,
                    &(struct epoll_event){.events = EPOLLIN | EPOLLET}),
          "epoll_ctl");
    return watcher;
}

static bool receive(int connection, int watcher) {
    char byte;
    long count;
    while ((count = read(connection, &byte, 1)) < 0 && errno == EAGAIN)
        epoll_wait(watcher, &(struct epoll_event){0}, 1, -1);
    return check(count, "read") == 1;
}

static _Noreturn void echo(int listener) {
    int connection = (int)check(accept(listener, NULL, NULL), "accept");
    for (int watcher = watch(connection); receive(connection, watcher);)
        write_all(connection, "", 1);
    _exit(0);
}

void ethr(char **arguments) {
    double seconds = positive(arguments[0]);
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {0}};
    int listener = (int)check(socket(AF_INET, SOCK_STREAM, 0), "socket");
    check(bind(listener, (struct sockaddr *)&address, sizeof address), "bind");
    check(getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}), "name");
    check(listen(listener, 1), "listen");
    if (check(fork(), "fork") == 0)
        echo(listener);
    int connection = connect_on_loopback(ntohs(address.sin_port));
    int watcher = watch(connection);
    double least = INFINITY;
    double most = 0;
    double spent = 0;
    long trips = 0;
    for (; spent < seconds; trips += TRIPS_A_BATCH)
        for (int i = 0; i < TRIPS_A_BATCH; i++) {
            double started = now();
            write_all(connection, "", 1);
            check_equal(receive(connection, watcher), true, "the echo");
            double trip = now() - started;
            least = fmin(least, trip);
            most = fmax(most, trip);
            spent += trip;
        }
    close(connection);
    check(wait(NULL), "wait");
    printf("min: %.3f us\nmax: %.3f us\nresult: %.4f us\n", least * 1e6, most * 1e6,
           spent / (double)trips * 1e6);
}
