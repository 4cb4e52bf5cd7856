// A recipe's steps, as shell scripts that call a profile's own.
#pragma once

#include "profile/profile.h"
#include "workload/recipe.h"

// Its `setup` and `install`.
void scripts_put_install(const Profile *profile, Recipe *recipe);
// Its `pre`, `interim`, `post`, `command` and `check`.
void scripts_put_trial(Recipe *recipe, const Profile *profile, const char *arguments);
