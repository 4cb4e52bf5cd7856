// One mean as a fraction of another, from paired rounds.
#pragma once

#include <stddef.h>

typedef struct {
    double share, low, high;
} Fraction;

// mean(part) / mean(total), with Fieller's 95% interval. The bounds are NaN where that interval has
// none, which is when the total's own interval holds zero.
Fraction fraction_of(const double *part, const double *total, size_t rounds);
