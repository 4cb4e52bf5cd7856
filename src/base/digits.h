// Numbers as printf would write them, several times faster: a large report holds millions.
#pragma once

#include "base/units.h"

// "%.*f", or "%.*e" for a value too large for that.
Label fixed_label(double value, int decimals);
void append_integer(GString *out, long value);
