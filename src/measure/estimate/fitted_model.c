// Written by `./dev fit`.
#include "measure/estimate/model.h"

const Model fitted_model = {
    .work_a_branch = 1.85,
    .density_in_memory = 0.731,
    .density_in_network = 0.423,
    .density_in_scheduling = 0.583,
    .crossing_in_kernel = 0.384,
    .branches_a_call = 274,
    .waking_factor = 2.5,
    .cycles_a_byte = 0.0512,
    .kernel_share_of_short_processes = 0.478,
    .barrier_refill_level = 24.3,
    .entry_refill_level = 4.17,
    .entry_refill_cycles = 10600,
    .busy_sibling_factor = 1.22,
    .error_of_counts = 0.154,
    .error_of_samples = 0.345,
    .error_of_kernel_time = 0.476,
    .error_of_inferred_calls = 0.373,
    .error_of_barriers = 0.419,
    .error_of_published = 0.763,
};
