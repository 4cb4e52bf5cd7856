// The t factor, against GSL's own.
#include "stats/ratio.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

static void test_t_factor_matches_gsl(void) {
    for (int step = 0; step < 280; step++) {
        double df = pow(1.05, step);
        g_assert_cmpfloat_with_epsilon(t_factor(df) / gsl_cdf_tdist_Pinv(0.975, df), 1, 1e-8);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/numbers/t-factor", test_t_factor_matches_gsl);
    return g_test_run();
}
