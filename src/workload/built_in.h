// The workloads that the worker holds.
#pragma once

#include "workload/workload.h"

bool built_ins_add(GPtrArray *workloads, const char *size, GError **error);
