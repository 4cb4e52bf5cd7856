// What a profile needs before it can be installed, in a recipe's terms.
#pragma once

#include "profile/profile.h"
#include "workload/recipe.h"

// Adds `needs` and `sources`.
bool needs_add(const Profile *profile, const WorkloadOptions *options, Recipe *recipe,
               GError **error);
