// A profile's option menus.
#pragma once

#include "profile/profile.h"

enum { MAX_COMBINATIONS = 10000 };

// {identifier: its entries' names, joined by '|'}
json_t *menus_describe(const Profile *profile);

// A list of {arguments, description}, or of {asks} where a value must be typed. `answers` are texts
// such as "type=Random Read", "fio.size=4KB,8KB" or "engine=all", of which the last for a menu
// counts. Menus without one give every entry if `batch`, and otherwise their default.
json_t *menus_combine(const Profile *profile, const json_t *answers, bool batch, GError **error);

// Whether a shell would run nothing in these arguments that the profile's own menus do not hold.
bool menus_vouch_for(const Profile *profile, const char *arguments);
