// What the mechanisms cost on a CPU, found without switching them.
#pragma once

#include "machine/mechanism.h"
#include "machine/microarchitecture.h"
#include "measure/estimate/model.h"
#include "result/cost_estimate.h"

// With no mitigation. The fastcall study timed the call on Haswell and Zen 2, and a switch is at
// least the instructions in workloads/counts.json, less those of its calls, at three to a cycle.
enum { PLAIN_CALL_CYCLES = 170, PLAIN_SWITCH_CYCLES = 1000 };
// From the same file, as the mean of its kernels. A switch is counted with the wake-up that led to
// it.
enum {
    BRANCHES_IN_PACKET = 323,
    BRANCHES_IN_CALL = 12,
    BRANCHES_IN_TRANSFER = 50,
    BRANCHES_IN_FAULT = 117,
    BRANCHES_IN_SWITCH = 75
};

typedef struct {
    const Model *model;
    const Microarchitecture *core;
    PriceSheet *sheet; // its prices are in the order of the mechanisms
    GArray *rows;      // of Mechanism, as each is paid on this machine, in the same order
    // The rest is in seconds, with the mitigations that are in use. What was not timed is NaN.
    double cycle;
    double call;        // a null one
    double switching;   // a context switch on one CPU
    double kernel_like; // an iteration of plain code that resembles the kernel's
} Prices;

// A machine whose mechanisms are to be priced.
typedef struct {
    const Texts *mechanisms;
    Traits cpu;
    const Microarchitecture *core;
    const PriceSheet *known; // its timings, and any prices that are settled already
    double cycle;            // to assume where that was not timed
} PricedMachine;

// Takes under a second.
Prices *prices_measure(const Texts *mechanisms, GError **error);
// Each price is the first of these that there is: settled, timed, bounded, or published.
Prices *prices_from(const PricedMachine *machine, const Model *model);
void prices_free(Prices *prices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prices, prices_free)

// The row of one of the priced mechanisms.
const Mechanism *prices_row(const Prices *prices, const char *name);
#define price_occasion(prices, price) (prices_row(prices, (price)->mechanism)->paid_on)
// The sum over the checked mechanisms that are paid on that.
double prices_on(const Prices *prices, Occasion occasion);
// The seconds of the kernel's plain work from one return or indirect branch to the next.
double prices_plain_branch(const Prices *prices);
// Gives a price, with the range and the refill that follow from it.
void price_settle(const Prices *prices, Price *price, PriceSource source, double seconds);

// The range for one of the model's errors.
Range range_with_error(double likely, double error);

// The number after that label in a worker's output; NaN when it has none.
double worker_number(const char *output, const char *label);
