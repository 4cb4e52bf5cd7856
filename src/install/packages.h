// The distribution's packages that meet a recipe's needs.
#pragma once

#include "base/json.h"

// Adds to `packages` those for the needs that are not met, and to `unknown` the needs for which
// the recipe names none on this distribution.
void packages_wanted(const json_t *recipe, json_t *packages, json_t *unknown);

// As a user would type it.
char *packages_command(const json_t *packages);

// Runs the package manager on our terminal, through sudo unless we are root.
bool packages_install(const json_t *packages, GError **error);
