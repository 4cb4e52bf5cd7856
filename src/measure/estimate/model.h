// The numbers of the estimate's model that are neither timed nor cited. `./dev fit` fits them to
// the measurements in bench/estimates, and writes fitted_model.c.
#pragma once

typedef struct {
    // Kernel code is even in its density: this is its plain work between two branches, where a
    // branch is a return or an indirect one. It is a multiple of that in instruction/callers, since
    // the same code takes half as many cycles again on Zen 3 as on Zen 5.
    double work_a_branch;
    // How densely sampled paths meet branches, where ordinary code has 1. These wait for memory,
    // the TLB, other CPUs or the hypervisor.
    double density_in_memory, density_in_network, density_in_scheduling;
    // The part of a null call's time that is booked to entering and leaving the kernel.
    double crossing_in_kernel;

    // Counted events tell how much of the kernel's time has no branches.
    double branches_a_call; // that is no read or write
    double waking_factor;   // waking an idle CPU, as a multiple of a context switch
    double cycles_a_byte;   // in a transfer of one page
    double kernel_share_of_short_processes;

    // Learning MOST_CODE_BYTES again, as a multiple of the timed refill of instruction/callers.
    double barrier_refill_level;
    // A refill after each entry grows with the plain work until the next, and levels off at a
    // multiple of the mechanism's own price. It reaches half of that after so many cycles.
    double entry_refill_level, entry_refill_cycles;
    double busy_sibling_factor;

    // Errors on cases that were left out of the fit, as logarithms. Seven in eight were within 1.5
    // times these. The first is an error of the extra time, and the others are of the cost.
    double error_of_counts, error_of_samples, error_of_kernel_time;
    double error_of_inferred_calls;
    double error_of_barriers;
    double error_of_published;
} Model;

extern const Model fitted_model;
