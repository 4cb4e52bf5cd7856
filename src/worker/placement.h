// Where a benchmark and its partner run. Scores of switches depend on it, so it is never left to
// the scheduler.
#pragma once

// Pins the caller to the measured CPU: the first thread of the last allowed core, which stays
// online when SMT is switched off.
void pin_to_measured_cpu(void);

// Pins the caller to the first thread of another core.
void pin_to_other_core(void);

// A Benchmark.unsupported for cases that call pin_to_other_core.
const char *lacks_other_core(void);
