// From a profile to the same workload that a YAML file gives.
#pragma once

#include "profile/profile.h"
#include "workload/workload.h"

// All that its workloads share.
json_t *recipe_of_profile(const Profile *profile, const json_t *options, GError **error);

// `choice` is one of menus_combine's.
Workload *workload_of_profile(const Profile *profile, const json_t *shared, const json_t *choice,
                              GError **error);

// One that is skipped for that reason, which it takes.
Workload *workload_never(const char *id, char *reason);
