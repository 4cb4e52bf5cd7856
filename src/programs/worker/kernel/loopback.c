// A byte there and back through the network stack, between two processes on one CPU.
#include "programs/worker/benchmark.h"
#include "programs/worker/exchange.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

static int bound_socket(int type, struct sockaddr_in *address) {
    int endpoint = (int)check(socket(AF_INET, type, 0), "socket");
    *address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof *address;
    check(bind(endpoint, (struct sockaddr *)address, length), "bind to loopback");
    check(getsockname(endpoint, (struct sockaddr *)address, &length), "getsockname");
    return endpoint;
}

static void connect_to(int endpoint, const struct sockaddr_in *address) {
    check(connect(endpoint, (const struct sockaddr *)address, sizeof *address), "connect");
}

static void send_at_once(int endpoint) {
    int on = 1;
    check(setsockopt(endpoint, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "TCP_NODELAY");
}

static void set_up(long type) {
    struct sockaddr_in our_address;
    struct sockaddr_in their_address;
    int ours = bound_socket((int)type, &our_address);
    int theirs = bound_socket((int)type, &their_address);
    if (type == SOCK_STREAM) {
        check(listen(theirs, 1), "listen");
        connect_to(ours, &their_address);
        theirs = (int)check(accept(theirs, NULL, NULL), "accept");
        send_at_once(ours);
        send_at_once(theirs);
    } else {
        connect_to(ours, &their_address);
        connect_to(theirs, &our_address);
    }
    exchange_start((Endpoint){ours, ours}, (Endpoint){theirs, theirs}, 0);
}

#define SHARED .version = 1, .set_up = set_up, .loop = exchange_loop, .clean_up = exchange_stop

BENCHMARK(udp) = {
    .name = "loopback/udp", .title = "UDP round trip on loopback", .parameter = SOCK_DGRAM, SHARED};

BENCHMARK(tcp) = {.name = "loopback/tcp",
                  .title = "TCP round trip on loopback",
                  .parameter = SOCK_STREAM,
                  SHARED};
