// A workload's metrics and log parsers, from a profile's results-definition.xml.
#pragma once

#include "profile/profile.h"
#include "workload/workload.h"

// `chosen` holds the options' arguments, and `all` the profile's default ones too.
void metrics_add(Workload *workload, const Profile *profile, const char *chosen, const char *all,
                 const char *description);
