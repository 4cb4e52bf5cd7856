// Numbers as printf would write them, several times faster: a large report holds millions.
#pragma once

#include "base/units.h"

// "%.*f", or "%.*e" for a value too large for that.
Label fixed_label(double value, int decimals);
// percent_label's text.
Label cost_percent_label(double fraction);
void append_integer(GString *out, long value);
