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

static void send_requests(int connection, const Method *method, long count, const char *expected) {
    enum { ROOM_FOR_COMMAND = 64 };
    // The value stays in place, and each command is written just before it.
    static char message[ROOM_FOR_COMMAND + VALUE_BYTES + 3];
    memset(message + ROOM_FOR_COMMAND, 'x', VALUE_BYTES);
    snprintf(message + ROOM_FOR_COMMAND + VALUE_BYTES, 3, "\r\n");
    for (long key = 0; key < count; key++) {
        char command[ROOM_FOR_COMMAND];
        int length = method->has_value
                         ? snprintf(command, sizeof command, "%s key:%08lx 0 0 %d\r\n",
                                    method->name, key, VALUE_BYTES)
                         : snprintf(command, sizeof command, "%s key:%08lx\r\n", method->name, key);
        char *start = memcpy(message + ROOM_FOR_COMMAND - length, command, (size_t)length);
        write_all(connection, start, (size_t)length + (method->has_value ? VALUE_BYTES + 2 : 0));
        await_reply(connection, expected);
    }
}

void mcperf(char **arguments) {
    const Method *method = methods;
    while (!is(arguments[0], method->name))
        if (++method == methods + sizeof methods / sizeof *methods)
            refuse_argument(arguments[0]);
    long requests = (long)positive(arguments[2]);
    bool filled = is(arguments[3], "filled");
    if (!filled && !is(arguments[3], "empty"))
        refuse_argument(arguments[3]);
    int connection = connect_on_loopback((in_port_t)positive(arguments[1]));
    if (filled)
        send_requests(connection, &methods[0], requests, "STORED");
    double started = now();
    send_requests(connection, method, requests, filled ? method->when_filled : method->when_empty);
    printf("result: %.2f\n", (double)requests / (now() - started));
}
