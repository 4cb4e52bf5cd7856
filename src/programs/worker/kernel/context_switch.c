// A byte there and back over pipes. Between processes on one CPU each leg changes the address
// space, where IBPB and RSB filling are paid; threads are the control for that. Across cores each
// leg is a wake-up from idle instead.
#include "programs/worker/benchmark.h"
#include "programs/worker/exchange.h"
#include "programs/worker/placement.h"

static void set_up(long partner) {
    int there[2];
    int back[2];
    check(pipe(there), "pipe");
    check(pipe(back), "pipe");
    exchange_start((Endpoint){.from = back[0], .to = there[1]},
                   (Endpoint){.from = there[0], .to = back[1]}, partner);
}

#define SHARED .version = 1, .set_up = set_up, .loop = exchange_loop, .clean_up = exchange_stop

BENCHMARK(process_same) = {
    .name = "switch/process-same-cpu", .title = "Round trip between processes on one CPU", SHARED};

BENCHMARK(process_across) = {.name = "switch/process-cross-cpu",
                             .title = "Round trip between processes on two cores",
                             .parameter = PARTNER_ON_OTHER_CORE,
                             .unsupported = lacks_other_core,
                             SHARED};

BENCHMARK(thread_same) = {.name = "switch/thread-same-cpu",
                          .title = "Round trip between threads on one CPU",
                          .parameter = PARTNER_THREAD,
                          SHARED};

BENCHMARK(thread_across) = {.name = "switch/thread-cross-cpu",
                            .title = "Round trip between threads on two cores",
                            .parameter = PARTNER_THREAD | PARTNER_ON_OTHER_CORE,
                            .unsupported = lacks_other_core,
                            SHARED};
