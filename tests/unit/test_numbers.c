// The fast paths for numbers, against the libraries that they stand in for.
#include "base/digits.h"
#include "base/numbers.h"
#include "base/text.h"
#include "stats/ratio.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

static void test_digits_match_libc(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 100000; i++) {
        double size = pow(10, g_rand_double_range(random, -5, 16));
        // Whole thousandths make ties.
        double value = i % 2 ? g_rand_double_range(random, -size, size)
                             : g_rand_int_range(random, -20000, 20000) / 2000.0;
        int decimals = g_rand_int_range(random, 0, 9);
        g_autofree char *text = g_strdup_printf("%.*f", decimals, value);
        Label fixed = fixed_label(value, decimals);
        g_assert_cmpstr(fixed.text, ==, text);
        g_autofree char *percent = g_strdup_printf("%+.1f%%", value * 100);
        if (fabs(value) > 0.001 && fabs(value) < 9.99)
            g_assert_true(text_is(percent_label(value).text, percent));
        const char *rest = text;
        double read = 0;
        g_assert_true(number_scan(&rest, &read) && !*rest);
        g_assert_cmpfloat(read, ==, g_ascii_strtod(text, NULL));
    }
}

static void test_t_factor_matches_gsl(void) {
    for (int step = 0; step < 280; step++) {
        double df = pow(1.05, step);
        g_assert_cmpfloat_with_epsilon(t_factor(df) / gsl_cdf_tdist_Pinv(0.975, df), 1, 1e-8);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/numbers/digits", test_digits_match_libc);
    g_test_add_func("/numbers/t-factor", test_t_factor_matches_gsl);
    return g_test_run();
}
