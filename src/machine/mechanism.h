// A mechanism is what a mitigation executes, and so what costs. mitigations.c has their table.
#pragma once

#include "base/kernel_counts.h"
#include "base/range.h"
#include "machine/trait.h"
#include "machine/vulnerability.h"

// In one iteration of instruction/callers.
enum { CALLERS_RETURNS = 168, CALLERS_INDIRECT = 56 };

typedef enum {
    ON_ENTRY,
    ON_CALL,
    ON_TRAP, // an interrupt or exception
    ON_SWITCH,
    ON_PROCESS_SWITCH,   // to another address space
    ON_KERNEL_INTERRUPT, // one that arrives while the kernel runs
    ON_RETURN,
    ON_INDIRECT_BRANCH,
    // An estimate has no count of the rest, and leaves them out.
    ON_USER_CODE,
    // These are paid only while this machine runs guests, never by an ordinary process.
    ON_GUEST,
    ON_GUEST_ENTRY,
    ON_GUEST_EXIT,
    OCCASION_KINDS
} Occasion;

// A rule that shows a mechanism only together with one of the traits.
typedef struct {
    const char *rule;
    Traits traits;
} Hint;

// Two instruction workloads, of which the first pays this many more times in an iteration.
typedef struct {
    const char *with, *without;
    double times;
} Timing;

// How a mechanism is paid on a CPU with one of the traits, or beside another mechanism.
typedef struct {
    Traits traits;
    const char *beside;
    Occasion paid_on;
    const char *title; // these two only if they differ
    Timing timing;
} Variant;

typedef struct {
    const char *name, *title;
    Occasion paid_on;
    Switches off;
    const char *evidence[10]; // rules, any of which shows it in use
    Hint hints[3];
    Traits unless;
    const char *gives_way_to; // a mechanism that takes its place, though the text stays
    Variant variant;
    const char *outlasts_off; // a vulnerability for whose sake it may stay under mitigations=off
    const char *where, *per;  // in words, if its occasion's words are too rough
    bool distorts_counts;     // it adds returns of its own, or hides indirect branches

    // The first of these that works gives the price. One that is paid on a crossing and cannot be
    // timed is bounded by the whole crossing.
    Timing timing, at_most_timing;
    double least_timed_cycles; // a shorter timing missed what the kernel pays for
    double at_most_cycles;
    Timing worst_case; // a workload that loses more to it than real programs do
    double at_most_cost;
    const char *origin; // of the bound

    // It empties a predictor, a buffer or the TLB, which the code after it must fill again.
    bool flushes;
    Timing refill_timing;
    double at_most_refill_cycles;
    // Estimates that do not rest on a timing of it were checked against real measurements.
    bool is_checked;
} Mechanism;

extern const Mechanism mechanism_table[]; // up to one without a name

const Mechanism *mechanism_find(const char *name);
#define FOR_EACH_MECHANISM(each)                                                                   \
    for (const Mechanism *(each) = mechanism_table; (each)->name; (each)++)

// Its row as it applies to a CPU with those traits, where those mechanisms are in use.
Mechanism mechanism_as_paid(const char *name, const Texts *in_use, Traits traits);

#define mechanism_is_for_guests(mechanism) ((mechanism)->paid_on >= ON_GUEST)
// Where it is paid, as in "every system call", and what one price is for, as in "system call".
const char *mechanism_where(const Mechanism *mechanism);
const char *mechanism_per(const Mechanism *mechanism);
// Whether a process can switch it on for itself.
bool mechanism_is_per_process(const char *name);
// The names of those that are paid each time that count rises, as a list in prose; NULL for none.
char *mechanisms_paid_per(CountKind count);

// Adds the names of those that an ordinary process pays for. `files` is {file: text}.
void mechanisms_add_in_use(Texts *names, const TextMap *files, Traits traits);
// The vulnerability for which it shows, or NULL.
const Vulnerability *mechanism_serves(const Mechanism *mechanism, const TextMap *files,
                                      const char *only_file, Traits traits);
