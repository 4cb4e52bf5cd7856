// IBPB is privileged, but in conditional mode the kernel issues one whenever a task asks for the
// protection. Asking to be without it is the same call less the barrier.
#include "programs/worker/benchmark.h"

#include <sys/prctl.h>

static unsigned long request;

static const char *lacks_switch(void) {
    int state = prctl(PR_GET_SPECULATION_CTRL, PR_SPEC_INDIRECT_BRANCH, 0, 0, 0);
    if (state > 0 && (state & PR_SPEC_PRCTL) && !(state & PR_SPEC_FORCE_DISABLE))
        return NULL;
    return "this kernel offers no per-process IBPB switch";
}

static void set_up(long parameter) {
    request = (unsigned long)parameter;
}

static void loop(uint64_t iterations) {
    while (iterations--)
        check(prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_INDIRECT_BRANCH, request, 0, 0), "prctl");
}

#define SHARED                                                                                     \
    .version = 1, .role = ROLE_INSTRUCTION, .unsupported = lacks_switch, .set_up = set_up,         \
    .loop = loop

BENCHMARK(with_barrier) = {.name = "instruction/ibpb",
                           .title = "prctl that issues an IBPB",
                           .parameter = PR_SPEC_DISABLE,
                           SHARED};

BENCHMARK(without_barrier) = {.name = "instruction/ibpb-reference",
                              .title = "The same prctl with no IBPB",
                              .parameter = PR_SPEC_ENABLE,
                              SHARED};
