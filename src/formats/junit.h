// A gate's items as JUnit's XML, which CI systems show.
#pragma once

#include "analysis/gate.h"

void junit_append(const Gate *gate, GString *out);
