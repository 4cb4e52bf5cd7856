// Where a benchmark and its partner run. Scores of switches depend on it, so it is never left to
// the scheduler.
#pragma once

// Called once, before the others.
void pin_to_measured_cpu(void);

void pin_to_other_core(void);

// A Benchmark.unsupported for cases that call pin_to_other_core.
const char *lacks_other_core(void);
