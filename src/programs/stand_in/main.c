#include "programs/stand_in/stand_in.h"

#include <netinet/tcp.h>
#include <time.h>

enum { EXIT_USAGE = 2 };

static const struct {
    const char *name;
    StandIn *run;
    int count;
    const char *arguments;
} programs[] = {
    {"bork", bork, 2, "FROM TO"},
    {"compilebench", compilebench, 3, "create|compile|read TREES FILES"},
    {"ctx-clock", ctx_clock, 1, "CALLS"},
    {"ethr", ethr, 1, "SECONDS"},
    {"glibc", glibc, 2, "FUNCTION SECONDS"},
    {"mcperf", mcperf, 4, "METHOD PORT REQUESTS empty|filled"},
    {"osbench", osbench, 3, "files|threads|programs|memory BATCH SECONDS"},
    {"mcperf-paced", mcperf_paced, 5, "METHOD PORT REQUESTS empty|filled RATE"},
    {"paced", paced, 5, "redis|http PORT RATE REQUESTS COMMAND|PATH"},
    {"t-test1", t_test1, 2, "THREADS-IN-ALL THREADS-AT-ONCE"},
    {"data", generate_data, 1, "MEBIBYTES"},
    {"dng", generate_dng, 3, "WIDTH HEIGHT SEED"},
    {"ppm", generate_ppm, 3, "WIDTH HEIGHT SEED"},
    {"y4m", generate_y4m, 3, "WIDTH HEIGHT FRAMES"},
};

void refuse_argument(const char *argument) {
    fprintf(stderr, "'%s' is not a value that this takes\n", argument);
    exit(EXIT_USAGE);
}

double positive(const char *argument) {
    char *end = NULL;
    double value = strtod(argument, &end);
    if (*end || !(value > 0 && value < 2e9))
        refuse_argument(argument);
    return value;
}

bool is(const char *argument, const char *word) {
    return strcmp(argument, word) == 0;
}

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void write_all(int file, const void *data, size_t size) {
    for (size_t done = 0; done < size;)
        done += (size_t)check(write(file, (const char *)data + done, size - done), "write");
}

int connect_on_loopback(in_port_t port) {
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    int endpoint = (int)check(socket(AF_INET, SOCK_STREAM, 0), "socket");
    int on = 1;
    check(setsockopt(endpoint, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "TCP_NODELAY");
    check(connect(endpoint, (struct sockaddr *)&address, sizeof address), "connect");
    return endpoint;
}

int main(int argc, char **argv) {
    if (argc == 2 && is(argv[1], "--exit"))
        return EXIT_SUCCESS;
    size_t count = sizeof programs / sizeof *programs;
    for (size_t i = 0; i < count; i++)
        if (argc == programs[i].count + 2 && is(argv[1], programs[i].name)) {
            errno = 0;
            programs[i].run(argv + 2);
            check(fflush(stdout) == 0 && !ferror(stdout) ? 0 : -1, "write");
            return EXIT_SUCCESS;
        }
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, "usage: %s %s\n", programs[i].name, programs[i].arguments);
    return EXIT_USAGE;
}
