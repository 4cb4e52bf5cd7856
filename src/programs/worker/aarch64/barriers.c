// The speculation barriers, spelled as hints and words so that any assembler takes them.
#include "programs/worker/benchmark.h"

#include <sys/auxv.h>

#define BARRIER_LOOP(function, sequence)                                                           \
    static void function(uint64_t iterations) {                                                    \
        while (iterations--)                                                                       \
            __asm__ volatile(sequence);                                                            \
    }

BARRIER_LOOP(csdb_loop, "hint #20")
BARRIER_LOOP(clrbhb_loop, "hint #22")
BARRIER_LOOP(sb_loop, ".inst 0xd50330ff")
BARRIER_LOOP(dsb_isb_loop, "dsb nsh\n isb")

static const char *lacks_sb(void) {
    return getauxval(AT_HWCAP) & HWCAP_SB ? NULL : "this CPU has no SB instruction";
}

#define SHARED .version = 1, .role = ROLE_INSTRUCTION

BENCHMARK(csdb) = {.name = "instruction/csdb", .title = "CSDB", .loop = csdb_loop, SHARED};

BENCHMARK(clrbhb) = {.name = "instruction/clrbhb",
                     .title = "CLRBHB (a no-op where missing)",
                     .loop = clrbhb_loop,
                     SHARED};

BENCHMARK(sb) = {
    .name = "instruction/sb", .title = "SB", .unsupported = lacks_sb, .loop = sb_loop, SHARED};

BENCHMARK(dsb_isb) = {.name = "instruction/dsb-isb",
                      .title = "DSB and ISB, in place of SB",
                      .loop = dsb_isb_loop,
                      SHARED};
