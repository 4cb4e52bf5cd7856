// The Spectre-BHB loop, with the number of rounds that this core needs.
#include "programs/worker/benchmark.h"

#include <sys/auxv.h>

static const struct {
    unsigned implementer, part, rounds;
} cores[] = {
    {0x41, 0xd07, 8},   {0x41, 0xd08, 8},   // Cortex-A57, A72
    {0xc0, 0xac3, 11},                      // Ampere1
    {0x41, 0xd0b, 24},  {0x41, 0xd0d, 24},  // Cortex-A76, A77
    {0x41, 0xd0c, 24},                      // Neoverse N1
    {0x41, 0xd41, 32},  {0x41, 0xd44, 32},  // Cortex-A78, X1
    {0x41, 0xd47, 32},  {0x41, 0xd48, 32},  // Cortex-A710, X2
    {0x41, 0xd49, 32},  {0x41, 0xd40, 32},  // Neoverse N2, V1
    {0x41, 0xd4d, 38},  {0x41, 0xd81, 38},  // Cortex-A715, A720
    {0x41, 0xd4e, 132}, {0x41, 0xd4f, 132}, // Cortex-X3, Neoverse V2
};

static uint64_t rounds_for_this_core(void) {
    if (!(getauxval(AT_HWCAP) & HWCAP_CPUID))
        return 0;
    uint64_t id;
    __asm__ volatile("mrs %0, midr_el1" : "=r"(id));
    for (size_t i = 0; i < sizeof cores / sizeof *cores; i++)
        if (cores[i].implementer == (id >> 24 & 0xff) && cores[i].part == (id >> 4 & 0xfff))
            return cores[i].rounds;
    return 0;
}

static const char *lacks_known_core(void) {
    return rounds_for_this_core() ? NULL : "no loop length is known for this core";
}

static uint64_t rounds;
static bool has_sb;

static void set_up(long unused) {
    (void)unused;
    rounds = rounds_for_this_core();
    has_sb = getauxval(AT_HWCAP) & HWCAP_SB;
}

static void loop(uint64_t iterations) {
    while (iterations--) {
        uint64_t left = rounds;
        __asm__ volatile("1: b 2f\n 2: subs %0, %0, #1\n b.ne 1b" : "+r"(left) : : "cc");
        if (has_sb)
            __asm__ volatile(".inst 0xd50330ff");
        else
            __asm__ volatile("dsb nsh\n isb");
    }
}

BENCHMARK(bhb_clear) = {.name = "instruction/bhb-clear",
                        .title = "Branch history clearing loop",
                        .version = 1,
                        .role = ROLE_INSTRUCTION,
                        .unsupported = lacks_known_core,
                        .set_up = set_up,
                        .loop = loop};
