// JSON lines over a file descriptor: the language between mitibench and its agent.
#pragma once

#include "base/json.h"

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

// Waits for the next line. NULL with an error at the end of input, on a line that is no JSON
// object, when `cancel_fd` (or -1) becomes readable, and at `deadline` on the seconds_now clock.
json_t *line_read(LineReader *reader, int cancel_fd, double deadline, GError **error);

// Waits for more input, as above, and takes it in. False when none came.
bool line_await(LineReader *reader, int cancel_fd, double deadline, GError **error);
// Takes the message.
bool line_write(int fd, json_t *message, GError **error);
