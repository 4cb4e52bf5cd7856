#include "stats/outliers.h"

#include "base/base.h"
#include "stats/ratio.h"

#include <gsl/gsl_cdf.h>

enum { VALUES_FOR_AN_OUTLIER = 5 };

// Of the largest deviation among so many, in their standard deviations.
static double critical_deviation(double count, double level) {
    double t = gsl_cdf_tdist_Qinv(level / (2 * count), count - 2);
    return (count - 1) * t / sqrt((count - 2 + t * t) * count);
}

// Outliers hide each other, so the farthest are taken away one by one, and the last step that is
// too far decides for all before it.
void outliers_find(const double *values, size_t count, double level, bool *far) {
    size_t most = MAX(count / VALUES_FOR_AN_OUTLIER, 1);
    g_autofree double *left = g_memdup2(values, count * sizeof *values);
    g_autofree size_t *taken = g_new(size_t, most);
    size_t found = 0;
    for (size_t step = 0; step < most; step++) {
        Summary rest = summarise(left, count);
        double farthest = -1;
        taken[step] = 0;
        for (size_t i = 0; i < count; i++)
            if (fabs(left[i] - rest.mean) > farthest) {
                farthest = fabs(left[i] - rest.mean);
                taken[step] = i;
            }
        double size = (double)rest.n;
        if (farthest > critical_deviation(size, level) * rest.se * sqrt(size))
            found = step + 1;
        left[taken[step]] = NAN;
    }
    for (size_t step = 0; step < found; step++)
        far[taken[step]] = true;
}
