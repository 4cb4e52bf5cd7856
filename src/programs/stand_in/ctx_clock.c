// The fewest time stamp ticks that one invalid system call takes. No context is switched.
#include "programs/stand_in/stand_in.h"

#include <inttypes.h>

#ifdef __x86_64__
#include <x86intrin.h>

void ctx_clock(char **arguments) {
    uint64_t fewest = UINT64_MAX;
    for (long calls = (long)positive(arguments[0]); calls >= 0; calls--) {
        unsigned cpu_before = 0;
        unsigned cpu_after = 0;
        long number = -1;
        uint64_t before = __rdtscp(&cpu_before);
        __asm__ volatile("syscall" : "+a"(number) : : "rcx", "r11", "memory");
        uint64_t ticks = __rdtscp(&cpu_after) - before;
        if (cpu_before == cpu_after && ticks < fewest)
            fewest = ticks;
    }
    printf("result: %" PRIu64 "\n", fewest);
}
#else
void ctx_clock(char **arguments) {
    (void)arguments;
    fail("ctx-clock is for x86-64");
}
#endif
