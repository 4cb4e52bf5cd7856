#include "programs/browser/marionette.h"

#include "base/lines.h"

#include <arpa/inet.h>

static json_t *receive(FILE *firefox, GError **error) {
    g_autofree char *digits = NULL;
    size_t room = 0;
    size_t length = getdelim(&digits, &room, ':', firefox) > 0 ? strtoul(digits, NULL, 10) : 0;
    g_autofree char *text = length < MAX_LINE_BYTES ? g_malloc(length) : NULL;
    json_t *message = text && fread(text, 1, length, firefox) == length
                          ? json_loadb(text, length, 0, NULL)
                          : NULL;
    if (!message)
        (void)fail(error, "Firefox hung up");
    return message;
}

json_t *marionette_call(FILE *firefox, const char *command, json_t *parameters, GError **error) {
    enum { PROBLEM = 2, RESULT };
    static int number;
    g_autoptr(json_t) request = json_pack("[iiso]", 0, ++number, command, parameters);
    g_autofree char *text = json_to_line(request);
    g_autofree char *framed = g_strdup_printf("%zu:%s", strlen(text), text);
    file_write_all(fileno(firefox), framed, strlen(framed));
    g_autoptr(json_t) reply = receive(firefox, error);
    const json_t *problem = json_array_get(reply, PROBLEM);
    if (!json_is_object(problem))
        return json_incref(json_array_get(reply, RESULT));
    return fail_null(error, "%s: %s", json_text_at(problem, "error"),
                     json_text_at(problem, "message"));
}

FILE *marionette_connect(int port, GError **error) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
    int endpoint = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(endpoint, (struct sockaddr *)&address, sizeof address) != 0) {
        (void)fail(error, "cannot reach Firefox: %s", g_strerror(errno));
        close(endpoint);
        return NULL;
    }
    FILE *firefox = fdopen(endpoint, "r");
    g_autoptr(json_t) greeting = receive(firefox, error);
    // The trial's own timeout comes first. With none at all, Firefox does not wait for a promise.
    g_autoptr(json_t) session = greeting
                                    ? marionette_call(firefox, "WebDriver:NewSession",
                                                      json_pack("{s{si si}}", "timeouts", "script",
                                                                G_MAXINT, "pageLoad", G_MAXINT),
                                                      error)
                                    : NULL;
    if (session)
        return firefox;
    fclose(firefox);
    return NULL;
}
