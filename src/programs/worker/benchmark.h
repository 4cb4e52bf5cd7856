// What a built-in workload provides, and the few services it gets from the worker.
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum { ROLE_WORKLOAD, ROLE_INSTRUCTION, ROLE_CONTROL } BenchmarkRole;

typedef struct {
    const char *name;
    const char *title;
    // Raise it whenever the work per iteration changes: versions never pool.
    int version;
    BenchmarkRole role;
    // Handed to set_up, so that one file can serve several cases.
    long parameter;
    // Why this machine cannot run it, or NULL. Optional, as are set_up and clean_up.
    const char *(*unsupported)(void);
    void (*set_up)(long parameter);
    // Takes a count because an indirect call per operation costs more under the very
    // mitigations that are being measured.
    void (*loop)(uint64_t iterations);
    void (*clean_up)(void);
} Benchmark;

// Defines a benchmark and enters it in the linker section that the worker lists.
#define BENCHMARK(symbol)                                                                          \
    static const Benchmark symbol;                                                                 \
    static const Benchmark *const symbol##_entry __attribute__((used, section("benchmarks"))) =    \
        &(symbol);                                                                                 \
    static const Benchmark symbol

// Stops the compiler from dropping or predicting a value.
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))

// Ends the trial as failed, with errno's text.
_Noreturn void fail(const char *what);

static inline long check(long status, const char *what) {
    if (status < 0)
        fail(what);
    return status;
}

static inline void check_equal(long actual, long expected, const char *what) {
    if (actual != expected)
        fail(what);
}

// The same sequence in every trial, so that each does the same work.
uint32_t next_random(void);

// Anonymous memory in base pages: huge pages would hide faults and TLB refills.
char *map_pages(size_t count);
size_t page_size(void);

// An unlinked file of that many bytes in the working folder.
int scratch_file(size_t size);
