// Kernel code is even in its density: whatever it does, it meets a return or an indirect branch
// every 25 to 45 instructions. So its time tells how many it met, once the parts without branches
// are taken off. docs/figures.md names the cases that these constants were chosen on.
#include "estimate/kernel_work.h"

#include <math.h>

// The plain work between two branches.
static const Range cycles_a_branch = {7, 10, 15};
static const double least_cycles_a_branch = 4;
static const Range branches_a_call = {40, 110, 250};
static const double indirect_share = 0.09;

// Small transfers stay in the caches. Large ones run at the speed of memory.
static const double cycles_a_byte_cached = 0.09, cycles_a_byte_streamed = 0.35;
static const double cached_transfer = 16 << 10, streamed_transfer = 256 << 10;
static const Range copying_spread = {0.6, 1, 1.6};
static const double page_bytes = 4096;

// However much of the time looks like copying, the work around it has this many branches.
enum { BRANCHES_IN_CALL = 14, BRANCHES_IN_PAGE = 3, BRANCHES_IN_FAULT = 40 };

static const Range other_kernel_spread = {1 / 1.5, 1, 1.5}, own_kernel_spread = {0.95, 1, 1.05};

// With fewer, the shares of the paths are too rough to take time off by.
enum { LEAST_KERNEL_SAMPLES = 20 };

double assume(Assumption assumption, Doubt doubt, Range range) {
    if (assumption.doubt != doubt)
        return range.likely;
    return assumption.high ? range.high : range.low;
}

bool observation_has_samples(const Observation *observation) {
    return samples_in_kernel(&observation->samples) >= LEAST_KERNEL_SAMPLES;
}

Basis observation_basis(const Observation *observation) {
    if (*observation->exact.kernel)
        return BASIS_COUNTS;
    return observation_has_samples(observation) ? BASIS_SAMPLES : BASIS_KERNEL_TIME;
}

// Wilson's interval, since the kernel's share was found by sampling.
static Range kernel_seconds(const Observation *observation) {
    const double reach = 1.64;
    double cpu = tally_cpu(&observation->used);
    double system = observation->used.of[TALLY_SYSTEM];
    double share = cpu > 0 ? system / cpu : 0;
    double weight = reach * reach / fmax(observation->split_samples, 1);
    double middle = (share + weight / 2) / (1 + weight);
    double half = sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight);
    return (Range){cpu * fmax(middle - half, 0), system, cpu * fmin(middle + half, 1)};
}

static double seconds_without_branches(const Observation *observation, const Prices *prices,
                                       double kernel, Assumption assumption) {
    const double *sampled = observation->samples.kernel;
    if (observation_has_samples(observation))
        return kernel * (sampled[PATH_COPYING] + sampled[PATH_SPINNING] + sampled[PATH_DEVICES]) /
               samples_in_kernel(&observation->samples);
    const double *used = observation->used.of;
    double bytes = fmax(used[TALLY_BYTES], 0);
    double transfer = CLAMP(bytes / fmax(used[EVENT_CALL], 1), cached_transfer, streamed_transfer);
    double streamed = log(transfer / cached_transfer) / log(streamed_transfer / cached_transfer);
    double cycles =
        bytes * cycles_a_byte_cached * pow(cycles_a_byte_streamed / cycles_a_byte_cached, streamed) +
        fmax(used[EVENT_FAULT], 0) * page_bytes * cycles_a_byte_streamed;
    return cycles * prices->cycle * assume(assumption, DOUBT_COPYING, copying_spread);
}

typedef struct {
    double calls, traps, switches;
    bool holds_every_call;
} Crossings;

static Crossings crossings_of(const Observation *observation) {
    const double *counted = observation->exact.of;
    const double *used = observation->used.of;
    if (*observation->exact.kernel)
        return (Crossings){counted[COUNT_SYSTEM_CALLS],
                           fmax(counted[COUNT_ENTRIES] - counted[COUNT_SYSTEM_CALLS], 0),
                           counted[COUNT_CONTEXT_SWITCHES], true};
    return (Crossings){fmax(used[EVENT_CALL], 0),
                       fmax(used[EVENT_FAULT], 0) + fmax(used[EVENT_INTERRUPT], 0),
                       fmax(used[EVENT_SWITCH], 0), observation->counted_every_call};
}

static double least_branches(const Observation *observation, Crossings crossings) {
    const double *used = observation->used.of;
    return crossings.calls * BRANCHES_IN_CALL + fmax(used[EVENT_FAULT], 0) * BRANCHES_IN_FAULT +
           fmax(used[TALLY_BYTES], 0) / page_bytes * BRANCHES_IN_PAGE;
}

// Counts from another kernel may be more than this one's time has room for.
static void use_exact_counts(KernelWork *work, const ExactCounts *exact, Assumption assumption) {
    double factor = assume(assumption, DOUBT_COUNTS,
                           exact->of_running_kernel ? own_kernel_spread : other_kernel_spread);
    double counted = factor * (exact->of[COUNT_RETURNS] + exact->of[COUNT_INDIRECT_BRANCHES]);
    double room = work->occasions[ON_RETURN] + work->occasions[ON_INDIRECT_BRANCH];
    work->counts_were_cut = !exact->of_running_kernel && counted > room;
    factor *= work->counts_were_cut ? room / counted : 1;
    work->occasions[ON_RETURN] = factor * exact->of[COUNT_RETURNS];
    work->occasions[ON_INDIRECT_BRANCH] = factor * exact->of[COUNT_INDIRECT_BRANCHES];
}

KernelWork kernel_work_of(const Observation *observation, const Prices *prices,
                          Assumption assumption) {
    double paid[OCCASION_KINDS];
    for (Occasion occasion = 0; occasion < OCCASION_KINDS; occasion++)
        paid[occasion] = assume(assumption, DOUBT_PRICES, prices_on(prices, occasion));
    // A tick that falls due on the way out of the kernel is booked to user time, so only half of a
    // crossing is in the kernel's.
    double each_call = (BARE_CALL_CYCLES * prices->cycle + paid[ON_ENTRY] + paid[ON_CALL]) / 2;
    double each_trap = (BARE_TRAP_CYCLES * prices->cycle + paid[ON_ENTRY] + paid[ON_TRAP]) / 2;
    double each_branch = assume(assumption, DOUBT_DENSITY, cycles_a_branch) * prices->cycle +
                         (1 - indirect_share) * paid[ON_RETURN] +
                         indirect_share * paid[ON_INDIRECT_BRANCH];

    Crossings crossings = crossings_of(observation);
    double kernel = assume(assumption, DOUBT_SPLIT, kernel_seconds(observation));
    KernelWork work = {
        .crossing = fmin(crossings.calls * each_call + crossings.traps * each_trap, kernel)};
    work.switching = fmin(crossings.switches * (BARE_SWITCH_CYCLES * prices->cycle + paid[ON_SWITCH]),
                          kernel - work.crossing);
    double rest = kernel - work.crossing - work.switching;
    double least = observation_has_samples(observation) ? 0 : least_branches(observation, crossings);
    work.copying = fmin(seconds_without_branches(observation, prices, kernel, assumption),
                        fmax(rest - least * each_branch, 0));
    work.ordinary = rest - work.copying;

    // Kernel code beyond what the counted calls explain was reached by calls that were not counted.
    double a_call = assume(assumption, DOUBT_CALLS, branches_a_call);
    double uncounted = crossings.holds_every_call
                           ? 0
                           : fmax(work.ordinary - (crossings.calls + crossings.traps) * a_call *
                                                      each_branch,
                                  0) /
                                 (a_call * each_branch + each_call);
    double branches = (work.ordinary - uncounted * each_call) / each_branch;
    work.occasions[ON_CALL] = crossings.calls + uncounted;
    work.occasions[ON_TRAP] = crossings.traps;
    work.occasions[ON_ENTRY] = work.occasions[ON_CALL] + crossings.traps;
    work.occasions[ON_SWITCH] = crossings.switches;
    work.occasions[ON_RETURN] = branches * (1 - indirect_share);
    work.occasions[ON_INDIRECT_BRANCH] = branches * indirect_share;
    if (*observation->exact.kernel)
        use_exact_counts(&work, &observation->exact, assumption);
    work.least_plain_seconds =
        prices->cycle *
        (least_cycles_a_branch * (work.occasions[ON_RETURN] + work.occasions[ON_INDIRECT_BRANCH]) +
         BARE_CALL_CYCLES / 2.0 * (work.occasions[ON_ENTRY] + crossings.switches));
    return work;
}
