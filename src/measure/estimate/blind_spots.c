#include "measure/estimate/blind_spots.h"

#include "machine/speculation.h"
#include "measure/estimate/kernel_work.h"

// Below these, starting a program or keeping a service alive outweighs its work, and the kernel's
// share of the time is not known to within a sixth.
static const double least_cpu_seconds = 0.05, least_share_of_a_cpu = 0.01;
enum { LEAST_SAMPLES = 20 };
// Counts and time have never been seen to disagree by half as much on the same work.
enum { MOST_DISAGREEMENT = 5 };

#define add_sentence(sentences, ...) g_ptr_array_add(sentences, g_strdup_printf(__VA_ARGS__))

bool observation_suffices(const Observation *observation, GError **error) {
    double cpu = tally_cpu(&observation->used);
    bool is_command = !isnan(observation->wall);
    if (!is_command && cpu < least_share_of_a_cpu * observation->watched)
        return fail_with(
            error, ERROR_TOO_LITTLE,
            "it was idle: it used %s of CPU time in %s, so there is no estimate. Watch it "
            "while it is under load.",
            duration_label(cpu).text, duration_label(observation->watched).text);
    if (cpu >= least_cpu_seconds && observation->split_samples >= LEAST_SAMPLES)
        return true;
    // So many tens of repeats take a second. None takes less than a millisecond.
    g_autofree char *repeated =
        g_strdup_printf("Give it half a second of work, or repeat it, as in: mitibench estimate -- "
                        "sh -c 'for i in $(seq %.0f); do COMMAND; done'",
                        ceil(0.1 / fmax(cpu, 1e-3)) * 10);
    return fail_with(error, ERROR_TOO_LITTLE,
                     "it used only %s of CPU time, which is too little for an estimate. %s",
                     duration_label(cpu).text,
                     is_command ? repeated : "Watch it for longer with --for, or under more load.");
}

bool observation_fits_counts(const Observation *observation, const Prices *prices, GError **error) {
    Observation by_time = *observation;
    by_time.exact = (ExactCounts){0};
    Range kernel = kernel_seconds(&by_time, prices->model);
    KernelWork least = kernel_work_of(&by_time, prices, kernel.low);
    KernelWork most = kernel_work_of(&by_time, prices, kernel.high);
    const double *exact = observation->exact.of;
    double branches = exact[COUNT_RETURNS] + exact[COUNT_INDIRECT_BRANCHES];
    // Reads and writes are counted here too, so they show a smaller difference.
    bool are_fewer = branches * MOST_DISAGREEMENT < work_branches(least) ||
                     exact[COUNT_SYSTEM_CALLS] * 1.5 < observation->used.of[TALLY_TRANSFERS];
    if (!are_fewer && branches < work_branches(most) * MOST_DISAGREEMENT)
        return true;
    return fail(error,
                "--counts: those counts are of much %s work than the command did now, so there is "
                "no estimate. Count it again with today's input, or leave out --counts.",
                are_fewer ? "less" : "more");
}

static char *command_that_measures(const Mechanism *row, const char *command) {
    bool is_ssbd = text_is(row->name, "ssbd");
    Speculation own = speculation_of_thread();
    const char *live = is_ssbd ? "ssbd" : "stibp";
    if (mechanism_is_per_process(row->name) &&
        !speculation_obstacle(live, speculation_mode(own, live)))
        return g_strdup_printf("mitibench run -c plain:%s=off -c %s -- %s", live, live, command);
    if (!switches_on(row->off, system_architecture()))
        return NULL;
    return g_strdup_printf("mitibench run -c no-%s -c default -- %s", row->name, command);
}

static double cost_paid_on(const CostEstimate *estimate, const Prices *prices, Occasion last) {
    double cost = 0;
    FOR_EACH (const MechanismCost, part, estimate->by_mechanism)
        cost += price_occasion(prices, part) <= last ? part->cost.likely : 0;
    return cost;
}

static void add_uncounted(const CostEstimate *estimate, const Observation *observation,
                          const Prices *prices) {
    GPtrArray *unseen = estimate->cannot_see;
    bool entries_matter = cost_paid_on(estimate, prices, ON_TRAP) > estimate->cost.likely / 10;
    if (estimate->basis != BASIS_COUNTS && !observation->counted_every_call)
        add_sentence(
            unseen, "System calls%s. Their number is inferred from the kernel's time.%s",
            estimate->only_reads_and_writes ? " other than reads and writes" : "",
            entries_matter
                ? " As root, --count-calls counts them, which narrows the range but slows them."
                : "");
    if (estimate->basis != BASIS_COUNTS && !observation->counted_faults && entries_matter)
        add_sentence(unseen, "Which pages were mapped ahead of a fault. Each is taken for a fault "
                             "of its own. Root tells them apart.");
    FOR_EACH (const UncheckedCost, part, estimate->unchecked)
        if (price_occasion(prices, part) == ON_PROCESS_SWITCH &&
            isnan(observation->share_between_processes))
            add_sentence(unseen,
                         "How many of its context switches were between processes. Only "
                         "those pay for %s, and root can count them.",
                         part->mechanism);
        else if (prices_row(prices, part->mechanism)->refill_timing.with &&
                 isnan(observation->code_bytes))
            add_sentence(unseen,
                         "How much code it must learn again after each %s. Root can tell that "
                         "from half a second of CPU time.",
                         part->mechanism);
}

void estimate_state_limits(CostEstimate *estimate, const Observation *observation,
                           const Prices *prices, const char *command) {
    if (estimate->counts_were_cut)
        add_sentence(estimate->warnings,
                     "The counts times the prices came to nearly all of its CPU time, so they were "
                     "cut to leave time for the work itself. The true cost may be far from this.");
    FOR_EACH (UncheckedCost, part, estimate->as ? NULL : estimate->unchecked)
        part->measure_with =
            command_that_measures(prices_row(prices, part->mechanism), text_or(command, "COMMAND"));
    add_uncounted(estimate, observation, prices);
    GPtrArray *unseen = estimate->cannot_see;
    FOR_EACH (const Price, price, estimate->prices)
        if (price->seconds.high == 0)
            add_sentence(unseen, "The price of %s, which was too small to time. It counts as free.",
                         price->mechanism);
    add_sentence(unseen, "Hardening that is compiled into programs, and SMT that is switched off.");
    add_sentence(unseen, "Work that other programs, kernel threads or a hypervisor do for it.");
}
