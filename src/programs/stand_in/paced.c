// Latency at a fixed rate. A slow reply delays the requests behind it, and their wait counts: a
// client that only timed each request from its sending would hide the server's stalls.
#include "programs/stand_in/stand_in.h"

#include <sys/prctl.h>
#include <time.h>

enum { MAX_REQUESTS = 10000000 };

static void sleep_until(double moment) {
    struct timespec time = {(time_t)moment, (long)((moment - (double)(time_t)moment) * 1e9)};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL) == EINTR)
        continue;
}

static int ascending(const void *left, const void *right) {
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

// By the nearest rank.
static double percentile(const double *sorted, long count, long percent) {
    return sorted[(count * percent + 99) / 100 - 1];
}

void time_paced(double rate, long count, void (*request)(void *context), void *context) {
    check_equal(count >= 1 && count <= MAX_REQUESTS, true, "1 to 10 million requests");
    double *waits = malloc((size_t)count * sizeof *waits);
    check(waits ? 0 : -1, "malloc");
    prctl(PR_SET_TIMERSLACK, 1UL);
    long late = 0;
    double started = now() + 1 / rate;
    for (long i = 0; i < count; i++) {
        double due = started + (double)i / rate;
        // Our own waking up is no part of the server's latency.
        if (now() < due) {
            sleep_until(due);
            due = now();
        } else {
            late++;
        }
        request(context);
        waits[i] = (now() - due) * 1e6;
    }
    if (late * 2 > count) {
        fprintf(stderr,
                "skip: the server cannot keep up with %g requests a second; give a lower rate with "
                "--set latency_rate=N\n",
                rate);
        exit(EXIT_FAILURE);
    }
    qsort(waits, (size_t)count, sizeof *waits, ascending);
    printf("median: %.2f us\np99: %.2f us\n", percentile(waits, count, 50),
           percentile(waits, count, 99));
    free(waits);
}

typedef struct {
    in_port_t port;
    int connection;
    char text[256];
} Request;

static _Noreturn void refuse_reply(const char *reply) {
    fprintf(stderr, "the server answered '%.*s'\n", (int)strcspn(reply, "\r\n"), reply);
    exit(EXIT_FAILURE);
}

// A string comes on the line after its length. Other replies to our commands are of one line.
static void ask_redis(void *context) {
    const Request *request = context;
    write_all(request->connection, request->text, strlen(request->text));
    char reply[256];
    size_t length = 0;
    for (int lines = 0; lines < (length > 1 && reply[0] == '$' && reply[1] != '-' ? 2 : 1);) {
        long count =
            check(read(request->connection, reply + length, sizeof reply - 1 - length), "read");
        check_equal(count > 0, true, "the server hung up, or its reply was too long");
        for (; count > 0; count--)
            lines += reply[length++] == '\n';
        reply[length] = '\0';
    }
    if (reply[0] == '-')
        refuse_reply(reply);
}

// Each request has a connection of its own, and ends when the server closes that.
static void ask_http(void *context) {
    const Request *request = context;
    int connection = connect_on_loopback(request->port);
    write_all(connection, request->text, strlen(request->text));
    char status[sizeof "HTTP/1.1 200"] = "";
    check(recv(connection, status, sizeof status - 1, MSG_WAITALL), "read");
    if (!strstr(status, " 200"))
        refuse_reply(status);
    char rest[16384];
    while (check(read(connection, rest, sizeof rest), "read") > 0)
        continue;
    close(connection);
}

void paced(char **arguments) {
    bool is_http = is(arguments[0], "http");
    if (!is_http && !is(arguments[0], "redis"))
        refuse_argument(arguments[0]);
    Request request = {(in_port_t)positive(arguments[1]), -1, ""};
    if (snprintf(request.text, sizeof request.text, is_http ? "GET %s HTTP/1.0\r\n\r\n" : "%s\r\n",
                 arguments[4]) >= (int)sizeof request.text)
        refuse_argument(arguments[4]);
    if (!is_http)
        request.connection = connect_on_loopback(request.port);
    time_paced(positive(arguments[2]), (long)positive(arguments[3]), is_http ? ask_http : ask_redis,
               &request);
}
