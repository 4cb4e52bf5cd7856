// Programs that stand in for benchmarks that no distribution packages, written from descriptions of
// the originals; and generators of inputs. Unlike the worker they use the host's C library, which
// is what several of them measure.
#pragma once

#include "programs/worker/benchmark.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Each takes the arguments that main.c lists for it.
typedef void StandIn(char **arguments);
StandIn bork, compilebench, ctx_clock, ethr, glibc, mcperf, mcperf_paced, osbench, paced, t_test1;
StandIn generate_data, generate_dng, generate_ppm, generate_y4m;

// Ends the program unless it is above zero.
double positive(const char *argument);
bool is(const char *argument, const char *word);
_Noreturn void refuse_argument(const char *argument);

double now(void);
void write_all(int file, const void *data, size_t size);
// Makes that many requests at that rate a second, and prints their median and 99th percentile.
void time_paced(double rate, long count, void (*request)(void *context), void *context);
// With Nagle's algorithm off.
int connect_on_loopback(in_port_t port);
