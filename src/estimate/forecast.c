#include "estimate/forecast.h"

#include "machine/mechanism.h"

#include <math.h>

static void add_times(Range *sum, Range price, double amount) {
    sum->low += price.low * amount;
    sum->likely += price.likely * amount;
    sum->high += price.high * amount;
}

static double at_most(double value, double limit) {
    return value > limit ? limit : value;
}

// The time was measured with the mitigations on, so the extra is a part of it.
static Range cost_within(Range extra, double time) {
    double parts[] = {extra.low, extra.likely, extra.high};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        parts[i] = parts[i] < time ? parts[i] / (time - parts[i]) : NAN;
    return (Range){parts[0], parts[1], parts[2]};
}

Forecast forecast_of(const Counts *counts, const Prices *prices) {
    double cpu = counts->user + counts->system;
    double other_kernel_time = counts->system;
    Range extra = {0, 0, 0};
    for (int event = 0; event < EVENT_KINDS; event++) {
        double count = fmax(counts->of[event], 0);
        add_times(&extra, prices->of[event], count);
        other_kernel_time -= count * prices->whole[event];
    }
    other_kernel_time = fmax(other_kernel_time, 0);
    add_times(&extra, prices->of_kernel_time, other_kernel_time);
    // For all that is known, that time went on calls that were not counted.
    if (counts->only_reads_and_writes || isnan(counts->of[EVENT_CALL]))
        extra.high += other_kernel_time *
                      fmax(fmin(prices->of[EVENT_CALL].high / prices->whole[EVENT_CALL], 1) -
                               prices->of_kernel_time.high,
                           0);
    double most = cpu * prices->most;
    extra =
        (Range){at_most(extra.low, most), at_most(extra.likely, most), at_most(extra.high, most)};
    // A program that waits gains only where it works; one on several CPUs gains on all at once.
    return (Forecast){extra, cost_within(extra, cpu),
                      cost_within(extra, isnan(counts->wall) ? NAN : fmax(counts->wall, cpu))};
}

json_t *forecast_blind_spots(const Counts *counts, const json_t *in_use, bool calibrated) {
    json_t *spots = json_array();
    if (counts->only_reads_and_writes || isnan(counts->of[EVENT_CALL]))
        json_array_append_new(
            spots,
            json_sprintf("System calls%s: counting them needs root, or CAP_PERFMON and a readable "
                         "tracefs. The lower "
                         "figures leave them out.",
                         counts->only_reads_and_writes ? " other than reads and writes" : ""));
    if (isnan(counts->of[EVENT_INTERRUPT]))
        json_add_text_once(spots, "Interrupts, which were not counted.");
    json_add_text_once(spots, calibrated ? "Refills of caches, the TLB and branch predictors after "
                                           "a crossing, beyond those of a working set of 128 pages."
                                         : "Refills of caches, the TLB and branch predictors after "
                                           "a crossing, which can outweigh the crossing itself.");
    static const char *const in_user_code[] = {"ssbd", "stibp", "gds-microcode", "avx-off",
                                               "srbds-microcode"};
    for (size_t i = 0; i < G_N_ELEMENTS(in_user_code); i++)
        if (json_has_text(in_use, in_user_code[i]))
            json_array_append_new(spots, json_sprintf("%s, which is paid on %s.", in_user_code[i],
                                                      mechanism_find(in_user_code[i])->paid_on));
    json_add_text_once(spots,
                       "Hardening that is compiled into programs, and SMT that is switched off.");
    json_add_text_once(spots,
                       "Work that servers, kernel threads or a hypervisor do on its behalf.");
    return spots;
}
