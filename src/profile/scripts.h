// A recipe's steps, as shell scripts that call a profile's own.
#pragma once

#include "profile/profile.h"

// Its `setup` and `install`.
void scripts_put_install(const Profile *profile, json_t *recipe);
// Its `pre`, `interim`, `post`, `command` and `check`.
void scripts_put_trial(json_t *recipe, const Profile *profile, const char *arguments);
