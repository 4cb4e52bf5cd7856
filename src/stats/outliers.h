// Values that lie too far from the others to be chance.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Keeps the chance of any false outlier under 5%, though the test is only approximate for few
// values.
#define OUTLIER_LEVEL 0.03

// Rosner's generalised ESD test. Among normal values, it marks any with the chance `level`,
// however many they are. It finds up to a fifth of them. `far` starts as all false.
void outliers_find(const double *values, size_t count, double level, bool *far);
