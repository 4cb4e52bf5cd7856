#include "base/lines.h"

#include "base/error.h"
#include "base/files.h"
#include "base/process.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

LineReader *line_reader_new(int fd) {
    LineReader *reader =
        mmap(NULL, sizeof *reader, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (reader == MAP_FAILED)
        g_error("out of memory");
    reader->fd = fd;
    return reader;
}

void line_reader_free(LineReader *reader) {
    munmap(reader, sizeof *reader);
}

bool line_await(LineReader *reader, int cancel_fd, double deadline, GError **error) {
    memmove(reader->buffer, reader->buffer + reader->start, reader->end - reader->start);
    reader->end -= reader->start;
    reader->start = 0;
    if (reader->end == sizeof reader->buffer)
        return fail(error, "a line is longer than %d MiB", MAX_LINE_BYTES >> 20);

    struct pollfd watched[] = {{reader->fd, POLLIN, 0}, {cancel_fd, POLLIN, 0}};
    if (poll_until(watched, G_N_ELEMENTS(watched), deadline) == 0)
        return fail(error, "no answer came in time");
    if (watched[1].revents)
        return fail_with(error, ERROR_INTERRUPTED, "interrupted");
    ssize_t count =
        read(reader->fd, reader->buffer + reader->end, sizeof reader->buffer - reader->end);
    if (count == 0 || (count < 0 && errno != EINTR))
        return fail(error, "the other side went away");
    reader->end += (size_t)MAX(count, 0);
    return true;
}

json_t *line_read(LineReader *reader, int cancel_fd, double deadline, GError **error) {
    const char *newline = NULL;
    while (!(newline = memchr(reader->buffer + reader->start, '\n', reader->end - reader->start)))
        if (!line_await(reader, cancel_fd, deadline, error))
            return NULL;
    const char *line = reader->buffer + reader->start;
    size_t length = (size_t)(newline - line);
    reader->start += length + 1;
    g_autoptr(json_t) message = json_loadb(line, length, 0, NULL);
    if (!json_is_object(message))
        return fail_null(error, "expected a JSON object, not '%.*s'", (int)MIN(length, 80), line);
    return g_steal_pointer(&message);
}

bool line_write(int fd, json_t *message, GError **error) {
    g_autofree char *text = json_to_line(message);
    json_decref(message);
    size_t length = strlen(text);
    text[length] = '\n';
    return file_write_all(fd, text, length + 1) ||
           fail(error, "the other side went away (%s)", g_strerror(errno));
}
