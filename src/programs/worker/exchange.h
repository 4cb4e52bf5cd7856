// Passing one byte back and forth with a partner: the shape of the switch and network benchmarks.
#pragma once

#include <stdint.h>

enum { PARTNER_THREAD = 1, PARTNER_ON_OTHER_CORE = 2 };

typedef struct {
    int from;
    int to;
} Endpoint;

// Starts a partner that echoes what arrives at `theirs`. Without flags it is a process on the
// caller's CPU.
void exchange_start(Endpoint ours, Endpoint theirs, long flags);

// One iteration is one round trip.
void exchange_loop(uint64_t iterations);

void exchange_stop(void);
