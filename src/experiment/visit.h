// One config's turn in a round: a boot, and another if that one is lost.
#pragma once

#include "experiment/experiment.h"

// NO_ROUND makes it a proof, which reads the state back and runs nothing.
bool visit(Experiment *experiment, guint config, int round, GError **error);

// Borrowed; NULL before the proof, or when it failed.
json_t *visit_proven_state(const Experiment *experiment, guint config);

bool visit_is_dropped(const Experiment *experiment, guint config);
// Records why against every workload, and boots that config no more.
void visit_drop(Experiment *experiment, guint config, const Outcome *why);
