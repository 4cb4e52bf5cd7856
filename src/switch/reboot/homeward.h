// The end of a run by reboots, however it came.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Removes all that was added, rebooting first unless the machine is booted as it began. A failure
// raises the alarm, and its message says what to do.
bool homeward_go(bool *rebooting, GError **error);
// Stops the unit's run and goes home.
bool homeward_abort(bool *rebooting, GError **error);
