// Keeping a guest's trials off the share of the host's files. The page cache is not enough: each
// open of a shared file is a round trip to the host, cached or not. So the files that a warm-up
// opens are copied to the guest's own disk.
#pragma once

#include <stdbool.h>

// The agent's line to init, which has the privilege for this.
enum { SHARE_KEEPER_FD = 3 };

// Init's side. Returns when the agent has gone.
void share_keep(int agent, bool has_share);

// The agent's side, around a warm-up.
void share_watch(void);
void share_copy_watched(void);

// How many answers have come from the share since boot.
long share_answers(void);
