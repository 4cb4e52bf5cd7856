// Designing an experiment: the order within a round, and the number of rounds.
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

// The SplitMix64 finaliser: neighbouring inputs give unrelated outputs.
uint64_t design_mix_bits(uint64_t value);

// A random order of 0 to count - 1. It depends on nothing but its arguments, so a resumed run
// goes on with the same schedule.
void design_order(uint64_t seed, uint64_t stream, uint64_t round, unsigned *order, unsigned count);

// How many rounds bring the 95% half-width of a log ratio down to `precision`, given the standard
// error that a pilot of `pilot_rounds` had.
double design_rounds(double pilot_se, size_t pilot_rounds, double precision);
