// --dry-run: what a run would do, with nothing run and nothing written.
#pragma once

#include "experiment/plan.h"
#include "switch/site.h"

bool dry_run_print(const Plan *plan, Site *site, const char *output, GError **error);
