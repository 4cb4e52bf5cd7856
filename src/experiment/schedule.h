// Carrying out a plan by the schedule that suits it, from wherever its invocation has got to.
#pragma once

#include "experiment/experiment.h"

// False when it could not go on; the invocation can then be resumed. Failed trials are no error.
bool schedule_run(const Plan *plan, Executor *executor, Result *result, Writer *writer,
                  Invocation *invocation, const Observer *observer, GError **error);
