// A plan's named workloads, on their way to a machine that has no catalogue.
#pragma once

#include "experiment/plan.h"

json_t *plan_send_workloads(const Plan *plan);
// Our folders become that machine's. So does the working folder, if it has none such.
Plan *plan_receive(json_t *options, const json_t *sent, GError **error);
