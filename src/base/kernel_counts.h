// Exact counts of a guest kernel's work: what mitibench, its QEMU plugin and the programs in the
// guest agree on. The worker and the plugin include this, so it uses the C library only.
#pragma once

#include <stdint.h>
#include <string.h>

typedef enum {
    COUNT_INSTRUCTIONS,
    COUNT_RETURNS,
    COUNT_INDIRECT_BRANCHES,
    COUNT_ENTRIES,
    COUNT_SYSTEM_CALLS,
    COUNT_CONTEXT_SWITCHES,
    COUNT_KINDS
} CountKind;

// As it ends the id of a test, such as syscall/null:returns.
static inline const char *count_name(CountKind kind) {
    static const char *const names[COUNT_KINDS] = {"kernel-instructions", "returns",
                                                   "indirect-branches",   "entries",
                                                   "system-calls",        "context-switches"};
    return names[kind];
}

// COUNT_KINDS when it names none, or is NULL.
static inline CountKind count_kind_named(const char *name) {
    CountKind kind = 0;
    while (kind < COUNT_KINDS && !(name && strcmp(name, count_name(kind)) == 0))
        kind++;
    return kind;
}

// The kernel functions that the plugin must recognise.
typedef enum { LANDMARK_SWITCH, LANDMARK_TIMER, LANDMARK_RCU, LANDMARK_KINDS } Landmark;

// Shared memory, which QEMU receives as this descriptor.
enum { COUNTS_PAGE_FD = 6 };

// One block of the kernel's code. Work beyond so many places counts only towards the totals.
typedef struct {
    uint64_t address;
    uint64_t counts[COUNT_KINDS];
} CountedPlace;
enum { MAX_COUNTED_PLACES = 1 << 20 };

typedef struct {
    uint64_t landmarks[LANDMARK_KINDS]; // their addresses, written by mitibench
    uint64_t counts[COUNT_KINDS];       // between the latest two marks, written by the plugin
    uint64_t has_interface_7; // whether this QEMU does, written by mitibench before it starts
    uint64_t place_count;
    CountedPlace places[MAX_COUNTED_PLACES]; // those that ran between the marks
} CountsPage;

// A mark is a long NOP with one of these as its displacement, so it is free on a real CPU.
enum { MARK_START = 0x4d495401, MARK_STOP = 0x4d495402 };

#ifdef __x86_64__
#define MARK(which) __asm__ volatile("nopl %c0(%%rax)" : : "i"(which) : "memory")
#else
#define MARK(which) ((void)(which))
#endif
