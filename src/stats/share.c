#include "stats/share.h"

#include "stats/ratio.h"

#include <math.h>

Fraction fraction_of(const double *part, const double *total, size_t rounds) {
    Summary top = summarise(part, rounds);
    Summary bottom = summarise(total, rounds);
    Fraction fraction = {top.mean / bottom.mean, NAN, NAN};
    if (rounds < 2)
        return fraction;
    double covariance = 0;
    for (size_t i = 0; i < rounds; i++)
        covariance +=
            (part[i] - top.mean) * (total[i] - bottom.mean) / (double)(rounds * (rounds - 1));
    // The shares s for which the mean of part - s * total cannot be told from zero.
    double t2 = pow(t_factor((double)rounds - 1), 2);
    double a = bottom.mean * bottom.mean - t2 * bottom.se * bottom.se;
    double b = top.mean * bottom.mean - t2 * covariance;
    double c = top.mean * top.mean - t2 * top.se * top.se;
    if (a > 0) {
        double reach = sqrt(fmax(b * b - a * c, 0));
        fraction.low = (b - reach) / a;
        fraction.high = (b + reach) / a;
    }
    return fraction;
}
