// The schedule for configs that need a boot: a proof boot for each, then rounds in which each gets
// a fresh boot that runs every workload. All of its memory is in the invocation's progress, because
// a real reboot ends the process between any two visits.
#pragma once

#include "experiment/experiment.h"

// Boots are too dear for a pilot.
enum { USUAL_BOOT_ROUNDS = 8 };
// A config is dropped after this many boots in a row that failed.
enum { MAX_FAILED_BOOTS = 2 };

bool boots_run(Experiment *experiment, GError **error);

int boots_rounds(const Plan *plan);
// A warm-up and a trial in each boot.
double boots_seconds_of_recipes(const Plan *plan);
// How many boots the plan takes if none fails.
int boots_planned(const Plan *plan);
