// A memcached client: one connection, one request at a time, a new key each time. Every reply must
// be the one that an empty cache, or a filled one, has to give.
#include "programs/stand_in/stand_in.h"

enum { VALUE_BYTES = 5120 };

typedef struct {
    const char *name;
    bool has_value;
    const char *when_empty, *when_filled; // how the reply starts
} Method;

static const Method methods[] = {
    {"set", true, "STORED", "STORED"},         {"add", true, "STORED", "NOT_STORED"},
    {"replace", true, "NOT_STORED", "STORED"}, {"append", true, "NOT_STORED", "STORED"},
    {"prepend", true, "NOT_STORED", "STORED"}, {"get", false, "END", "VALUE"},
    {"delete", false, "NOT_FOUND", "DELETED"},
};

static void await_reply(int connection, const char *expected) {
    static char reply[2 * VALUE_BYTES];
    size_t length = 0;
    const char *ending = NULL;
    do {
        long count = check(read(connection, reply + length, sizeof reply - 1 - length), "read");
        check_equal(count > 0, true, "memcached hung up");
        length += (size_t)count;
        reply[length] = '\0';
        ending = reply[0] == 'V' ? "END\r\n" : "\r\n";
    } while (length < strlen(ending) || !is(reply + length - strlen(ending), ending));
    if (strncmp(reply, expected, strlen(expected)) != 0) {
        fprintf(stderr, "memcached answered '%.*s', not %s\n", (int)strcspn(reply, "\r"), reply,
                expected);
        exit(EXIT_FAILURE);
    }
}

typedef struct {
    int connection;
    const Method *method;
    const char *expected;
    long key; // of the next request
} Client;

enum { ROOM_FOR_COMMAND = 64 };
// The value stays in place, and each command is written just before it.
static char message[ROOM_FOR_COMMAND + VALUE_BYTES + 3];

static void send_request(void *context) {
    Client *client = context;
    const Method *method = client->method;
    long key = client->key++;
    char command[ROOM_FOR_COMMAND];
    int length = method->has_value
                     ? snprintf(command, sizeof command, "%s key:%08lx 0 0 %d\r\n", method->name,
                                key, VALUE_BYTES)
                     : snprintf(command, sizeof command, "%s key:%08lx\r\n", method->name, key);
    char *start = memcpy(message + ROOM_FOR_COMMAND - length, command, (size_t)length);
    write_all(client->connection, start,
              (size_t)length + (method->has_value ? VALUE_BYTES + 2 : 0));
    await_reply(client->connection, client->expected);
}

static Client make_ready(char **arguments, long requests, long first_key) {
    const Method *method = methods;
    while (!is(arguments[0], method->name))
        if (++method == methods + sizeof methods / sizeof *methods)
            refuse_argument(arguments[0]);
    bool filled = is(arguments[3], "filled");
    if (!filled && !is(arguments[3], "empty"))
        refuse_argument(arguments[3]);
    memset(message + ROOM_FOR_COMMAND, 'x', VALUE_BYTES);
    snprintf(message + ROOM_FOR_COMMAND + VALUE_BYTES, 3, "\r\n");
    Client filler = {connect_on_loopback((in_port_t)positive(arguments[1])), &methods[0], "STORED",
                     first_key};
    for (long i = 0; filled && i < requests; i++)
        send_request(&filler);
    return (Client){filler.connection, method, filled ? method->when_filled : method->when_empty,
                    first_key};
}

void mcperf(char **arguments) {
    long requests = (long)positive(arguments[2]);
    Client client = make_ready(arguments, requests, 0);
    double started = now();
    for (long i = 0; i < requests; i++)
        send_request(&client);
    printf("result: %.2f\n", (double)requests / (now() - started));
}

// It follows a trial, so it takes keys that no trial has used.
void mcperf_paced(char **arguments) {
    long requests = (long)positive(arguments[2]);
    Client client = make_ready(arguments, requests, 1L << 31);
    time_paced(positive(arguments[4]), requests, send_request, &client);
}
