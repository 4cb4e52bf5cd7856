#include "stats/design.h"
#include "stats/outliers.h"
#include "stats/ratio.h"

#include <glib.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

static void equal_samples_give_the_exact_cost(void) {
    const double a[] = {0.1, 0.1, 0.1};
    const double b[] = {0.15, 0.15, 0.15};
    const Contrast contrasts[] = {contrast_paired(a, b, 3, NULL),
                                  contrast_unpaired(summarise(a, 3), summarise(b, 3))};
    for (size_t i = 0; i < G_N_ELEMENTS(contrasts); i++) {
        Estimate estimate = estimate_of(contrasts[i]);
        g_assert_cmpfloat_with_epsilon(estimate.cost, 0.5, 1e-12);
        g_assert_cmpfloat(estimate.low, ==, estimate.high);
        g_assert_cmpfloat(estimate.p, ==, 0);
    }
    g_assert_cmpfloat(estimate_of(contrast_paired(a, a, 3, NULL)).p, ==, 1);
}

static void unknowns_stay_unknown(void) {
    const double a[] = {2, 0, 0};
    g_assert_true(isnan(estimate_of(contrast_paired(a, a, 1, NULL)).low));
    g_assert_true(isnan(estimate_of(contrast_paired(a + 1, a, 2, NULL)).cost));
    g_assert_true(isnan(summarise(a, 0).mean));
}

static void holm(void) {
    double p[] = {0.04, NAN, 0.01, 0.03, 0.6};
    holm_adjust(p, G_N_ELEMENTS(p));
    g_assert_cmpfloat_with_epsilon(p[2], 0.04, 1e-12);
    g_assert_cmpfloat_with_epsilon(p[3], 0.09, 1e-12);
    g_assert_cmpfloat_with_epsilon(p[0], 0.09, 1e-12);
    g_assert_cmpfloat_with_epsilon(p[4], 0.6, 1e-12);
    g_assert_true(isnan(p[1]));
}

static void every_order_is_equally_likely(void) {
    enum { ROUNDS = 60000 };
    int seen[3][3] = {{0}};
    for (uint64_t round = 0; round < ROUNDS; round++) {
        unsigned order[3];
        design_order(7, 0, round, order, 3);
        g_assert_cmpuint(1U << order[0] | 1U << order[1] | 1U << order[2], ==, 7);
        seen[order[0]][order[1]]++;
    }
    for (int first = 0; first < 3; first++)
        for (int second = 0; second < 3; second++)
            g_assert_cmpfloat_with_epsilon(seen[first][second], first == second ? 0 : ROUNDS / 6.0,
                                           400);
}

// The share of fleets in which the first value, or without a shift any, is called an outlier.
static double share_flagged(size_t count, size_t shifted) {
    enum { FLEETS = 4000, LARGEST = 100 };
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    int flagged = 0;
    for (int fleet = 0; fleet < FLEETS; fleet++) {
        double values[LARGEST];
        bool far[LARGEST] = {0};
        for (size_t i = 0; i < count; i++)
            values[i] = gsl_ran_gaussian(random, 1) + (i < shifted ? 8 : 0);
        outliers_find(values, count, OUTLIER_LEVEL, far);
        flagged += shifted > 0 ? far[0] : memchr(far, true, count) != NULL;
    }
    gsl_rng_free(random);
    g_test_message("%zu values, %zu shifted: %.1f%%", count, shifted, 100.0 * flagged / FLEETS);
    return (double)flagged / FLEETS;
}

static void false_outliers_are_rare_at_every_size(void) {
    static const size_t sizes[] = {4, 6, 10, 15, 24, 50, 100};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        g_assert_cmpfloat(share_flagged(sizes[i], 0), <=, 0.05);
    g_assert_cmpfloat(share_flagged(24, 3), >, 0.95);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stats/equal-samples", equal_samples_give_the_exact_cost);
    g_test_add_func("/stats/unknowns", unknowns_stay_unknown);
    g_test_add_func("/stats/holm", holm);
    g_test_add_func("/stats/order", every_order_is_equally_likely);
    g_test_add_func("/stats/outliers", false_outliers_are_rare_at_every_size);
    return g_test_run();
}
