// Estimates for a terminal, and for Prometheus.
#pragma once

#include "report/estimate_view.h"
#include "report/table.h"

// All but the answer and the warnings.
void terminal_append_estimate_details(const EstimateView *view, const Terminal *terminal,
                                      GString *out);
// The lists are of CostEstimate.
void terminal_append_estimates(const GPtrArray *estimates, const Terminal *terminal, GString *out);
// In the text format that the node exporter collects from files.
void prometheus_append_estimates(const GPtrArray *estimates, GString *out);
