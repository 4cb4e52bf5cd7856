// A run by reboots that a controller drives. The unit only tidies up after each boot, and brings
// the machine home if the controller does not come back.
#pragma once

#include "fleet/outposts.h"

// Whether this machine is still on its way into the boot that the order's job asked for.
bool travel_is_under_way(const Order *order);
// Refuses another run's journey, and takes over the order's own.
bool travel_claim(const Order *order, GError **error);
// What the unit runs.
bool travel_keep_watch(GError **error);
