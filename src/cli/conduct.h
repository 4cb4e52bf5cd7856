// What `run` and `resume` share: carrying out one invocation with the user watching.
#pragma once

#include "experiment/experiment.h"
#include "switch/site.h"

// The site that the plan's options name.
Site *conduct_site(const Plan *plan, GError **error);

bool conduct(const Plan *plan, Site *site, Store *store, Invocation *invocation, const char *path,
             GError **error);
