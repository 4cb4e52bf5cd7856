// The C library and GLib, with our errors, lists and texts. Outside this folder, include base.h.
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "base/older_glib.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A struct with these initialisers, on the heap.
#define NEW(type, ...) ((type *)g_memdup2(&(type){__VA_ARGS__}, sizeof(type)))
// A list of texts that ends with NULL, such as a command.
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Declares `text` as the formatted arguments of the variadic function that it stands in.
#define FORMAT_ARGUMENTS(text, format)                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *(text) = g_strdup_vprintf(format, arguments);                                 \
    va_end(arguments)
