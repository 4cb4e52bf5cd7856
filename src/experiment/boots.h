// The schedule for configs that need a boot: a proof boot for each, then rounds in which each gets
// a fresh boot that runs every workload. All of its memory is in the invocation's progress, because
// a real reboot ends the process between any two visits.
#pragma once

#include "experiment/experiment.h"

// Boots are too dear for a pilot.
enum { USUAL_BOOT_ROUNDS = 8 };
// A config is dropped after this many boots in a row that failed.
enum { MAX_FAILED_BOOTS = 2 };

// How many groups of mechanisms to reckon with before they have been read back.
enum { USUAL_GROUPS = 5 };

bool boots_run(Experiment *experiment, GError **error);

// The parts of that, for `attribute`.

// The config whose turn it is at that place in a round.
typedef guint Turn(Experiment *experiment, int round, guint place);
Turn boots_shuffled;

typedef struct {
    guint visits; // in each
    Turn *turn;
    double part_of_budget; // by which they should have ended
} Rounds;

bool boots_prove(Experiment *experiment, GError **error);
// A visit, with the progress told.
bool boots_visit(Experiment *experiment, guint config, int round, GError **error);
bool boots_play(Experiment *experiment, const Rounds *rounds, GError **error);
// Has the next boots_play begin with its first round.
void boots_start_afresh(Experiment *experiment);
int boots_to_attribute(const Plan *plan, int probes, int groups);

int boots_rounds(const Plan *plan);
// A warm-up and a trial in each boot.
double boots_seconds_of_recipes(const Plan *plan);
// How many boots the plan takes if none fails.
int boots_planned(const Plan *plan);
