#include "base/lines.h"

#include "base/codec.h"
#include "base/files.h"
#include "base/process.h"

#include <sys/mman.h>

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

char *line_read_text(LineReader *reader, int cancel_fd, double deadline, GError **error) {
    const char *newline = NULL;
    while (!(newline = memchr(reader->buffer + reader->start, '\n', reader->end - reader->start)))
        if (!line_await(reader, cancel_fd, deadline, error))
            return NULL;
    const char *start = reader->buffer + reader->start;
    reader->start += (size_t)(newline - start) + 1;
    return g_strndup(start, (size_t)(newline - start));
}

void *line_read(LineReader *reader, const Codec *codec, int cancel_fd, double deadline,
                GError **error) {
    g_autofree char *line = line_read_text(reader, cancel_fd, deadline, error);
    if (!line)
        return NULL;
    void *message = codec_from_text(codec, line, NULL);
    return message ? message : fail_null(error, "expected a JSON object, not '%.80s'", line);
}

bool line_write(int fd, const Codec *codec, const void *message, GError **error) {
    g_autofree char *text = codec_to_text(codec, message);
    return line_write_text(fd, text, error);
}

bool line_write_text(int fd, const char *text, GError **error) {
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return file_write_all(fd, line, strlen(line)) ||
           fail(error, "the other side went away (%s)", g_strerror(errno));
}
