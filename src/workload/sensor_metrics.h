// The metrics that --sensors adds to a workload, after its own.
#pragma once

#include "workload/output.h"

// `asked` holds texts such as "energy,perf".
bool sensor_metrics_add(Workload *workload, const json_t *asked, GError **error);

// The sensor that a metric is read from; NULL for a workload's own.
const char *metric_sensor(const Metric *metric);

// `first` is the value of the workload's first metric.
Reading sensor_metric_reading(const Metric *metric, double sensed, double first);
