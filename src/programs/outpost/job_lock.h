// An outpost works until its controller hangs up, or a later job of the same run arrives.
#pragma once

#include "base/base.h"

// From here on, the end of our input interrupts us.
void job_end_on_hang_up(void);

// The same, as the only job of this run on the machine. After a silent loss of the network the
// job before may still be measuring, so it is told to stop, and waited for.
bool job_lock_take(const char *run_id, GError **error);
// Whether a successor has told us to stop. The machine is then its business.
bool job_lock_is_lost(void);
