#include "stats/design.h"

#include "stats/ratio.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

uint64_t design_mix_bits(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

static uint64_t mix(uint64_t value) {
    return design_mix_bits(value + 0x9e3779b97f4a7c15U);
}

void design_order(uint64_t seed, uint64_t stream, uint64_t round, unsigned *order, unsigned count) {
    uint64_t state = mix(mix(mix(seed) ^ stream) ^ round);
    for (unsigned i = 0; i < count; i++) {
        state = mix(state);
        unsigned other = (unsigned)(state % (i + 1));
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

double design_rounds(double pilot_se, size_t pilot_rounds, double precision) {
    // A pilot can be lucky, so plan for the upper end of what its spread might be.
    double df = (double)pilot_rounds - 1;
    double variance = pilot_se * pilot_se * (double)pilot_rounds * df / gsl_cdf_chisq_Pinv(0.1, df);
    double rounds = variance * pow(1.96 / precision, 2);
    return ceil(variance * pow(t_factor(fmin(fmax(rounds, 5), 1e6)) / precision, 2));
}
