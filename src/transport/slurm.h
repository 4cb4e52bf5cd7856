// Slurm, through its own commands. A run's jobs share a name, and each asks for one node.
#pragma once

#include "base/json.h"

// {node: [feature]} for the options `partition`, `nodelist` and `constraint`.
json_t *slurm_nodes(const json_t *options, GError **error);

// The job runs the outpost in `folder`, on the journal there that has the node's name.
bool slurm_submit(const json_t *options, const char *name, const char *node, const char *folder,
                  GError **error);
// {node: true} for those whose job is waiting or running.
json_t *slurm_queue(const char *name, GError **error);
bool slurm_cancel(const char *name, GError **error);
