// The ratio of two means, and how sure it is. docs/method.md gives the reasons.
#pragma once

#include <stddef.h>

// What is unknown is NaN.
typedef struct {
    double mean, se;
    size_t n;
} Summary;

// NaN values are gaps, and are passed over.
Summary summarise(const double *values, size_t count);

// The summary of two sets of values taken together.
Summary summary_join(Summary a, Summary b);

// The log of a ratio, with its standard error and degrees of freedom.
typedef struct {
    double log_ratio, se, df;
} Contrast;

// mean(b) / mean(a) over rounds, where a NaN is a side that a round lacks. `errors`, if not NULL,
// receives each round's part of the error: their squares add up to se², and those of several tests
// add up round by round.
Contrast contrast_paired(const double *a, const double *b, size_t rounds, double *errors);

// Welch's, for units that are not paired.
Contrast contrast_unpaired(Summary a, Summary b);
// One unit's part of the error of log(mean), like `errors` above.
double unit_error(double value, Summary summary);

// The ratio less one, its 95% interval, and the two-sided p of "no difference".
typedef struct {
    double cost, low, high, p;
} Estimate;

Estimate estimate_of(Contrast contrast);
// The same without the p, which takes far longer than the rest.
Estimate interval_of(Contrast contrast);

// The factor from a standard error to a 95% half-width.
double t_factor(double df);

// The same for intervals that all hold together, by Bonferroni's bound.
double t_factor_among(double df, size_t intervals);

// Holm's adjustment, in place. NaN values stay, and do not count as tests.
void holm_adjust(double *p, size_t count);
