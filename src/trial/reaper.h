// Ending everything that a trial started, whatever group or session it moved to.
#pragma once

// Makes this process the parent of its descendants' orphans. Call it again after a fork.
void reaper_adopt_orphans(void);

// A signalfd that is readable when a child has ended.
int reaper_fd(void);

// Returns once no descendant is left.
void reaper_end_descendants(void);
