// Records over a file descriptor, as one line of JSON each.
#pragma once

#include "base/record.h"

// Holds an environment or a command line of the kernel's usual maximum, escaped.
enum { MAX_LINE_BYTES = 16 * 1024 * 1024 };

// Plain data, so that a process and its forks can share one reader.
typedef struct {
    int fd;
    size_t start, end;
    char buffer[MAX_LINE_BYTES];
} LineReader;

// Its memory is shared with later forks. It does not own the descriptor.
LineReader *line_reader_new(int fd);
void line_reader_free(LineReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineReader, line_reader_free)

// Waits for the next line, and returns its record. NULL with an error at the end of input, on a
// line that is no such record, when `cancel_fd` (or -1) becomes readable, and at `deadline` on the
// seconds_now clock.
void *line_read(LineReader *reader, const Codec *codec, int cancel_fd, double deadline,
                GError **error);
// The same for a line of plain text.
char *line_read_text(LineReader *reader, int cancel_fd, double deadline, GError **error);

// Waits for more input, as above, and takes it in. False when none came.
bool line_await(LineReader *reader, int cancel_fd, double deadline, GError **error);
// The message may be a plain struct.
bool line_write(int fd, const Codec *codec, const void *message, GError **error);

bool line_write_text(int fd, const char *text, GError **error);
