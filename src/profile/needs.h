// What a profile needs before it can be installed, in a recipe's terms.
#pragma once

#include "profile/profile.h"

// Adds `needs` and `sources`.
bool needs_add(const Profile *profile, const json_t *options, json_t *recipe, GError **error);
