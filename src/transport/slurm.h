// Slurm, through its own commands. A run's jobs share a name, and each asks for one node.
#pragma once

#include "base/base.h"

// What the user chose. The texts may be NULL.
typedef struct {
    bool wanted, detach;
    char *partition, *nodelist, *constraint;
    Texts *by_feature, *sbatch;
    char *journals;
} SlurmOptions;

// The features of each node that the options choose, as a map of Texts.
Map *slurm_nodes(const SlurmOptions *options, GError **error);

// The job runs the outpost that is in `programs`, on the node's journal in `folder`.
bool slurm_submit(const SlurmOptions *options, const char *name, const char *node,
                  const char *folder, const char *programs, GError **error);
// The nodes whose job is waiting or running.
Texts *slurm_queue(const char *name, GError **error);
bool slurm_cancel(const char *name, GError **error);
