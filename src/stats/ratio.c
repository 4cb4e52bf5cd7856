#include "stats/ratio.h"

#include "base/base.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_chebyshev.h>

Summary summarise(const double *values, size_t count) {
    // Welford's update leaves equal values with exactly their mean and no spread.
    size_t n = 0;
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        double step = values[i] - mean;
        mean += step / (double)++n;
        squares += step * (values[i] - mean);
    }
    return (Summary){n > 0 ? mean : NAN, n > 1 ? sqrt(squares / (double)(n * (n - 1))) : NAN, n};
}

static double squares_of(Summary summary) {
    return summary.n > 1 ? summary.se * summary.se * (double)summary.n * (double)(summary.n - 1)
                         : 0;
}

Summary summary_join(Summary a, Summary b) {
    if (a.n == 0 || b.n == 0)
        return a.n == 0 ? b : a;
    double n = (double)(a.n + b.n);
    double step = b.mean - a.mean;
    double squares = squares_of(a) + squares_of(b) + step * step * (double)a.n * (double)b.n / n;
    return (Summary){a.mean + step * (double)b.n / n, sqrt(squares / (n * (n - 1))), a.n + b.n};
}

double unit_error(double value, Summary summary) {
    if (isnan(value))
        return 0;
    return (value / summary.mean - 1) / sqrt((double)(summary.n * (summary.n - 1)));
}

static double log_ratio(Summary a, Summary b) {
    return a.mean > 0 && b.mean > 0 ? log(b.mean / a.mean) : NAN;
}

Contrast contrast_paired(const double *a, const double *b, size_t rounds, double *errors) {
    Summary of_a = summarise(a, rounds);
    Summary of_b = summarise(b, rounds);
    double variance = 0;
    for (size_t round = 0; round < rounds; round++) {
        double error = unit_error(b[round], of_b) - unit_error(a[round], of_a);
        variance += error * error;
        if (errors)
            errors[round] = error;
    }
    size_t n = MIN(of_a.n, of_b.n);
    return (Contrast){log_ratio(of_a, of_b), n > 1 ? sqrt(variance) : NAN, (double)n - 1};
}

Contrast contrast_unpaired(Summary a, Summary b) {
    double of_a = pow(a.se / a.mean, 2);
    double of_b = pow(b.se / b.mean, 2);
    double spread = of_a * of_a / ((double)a.n - 1) + of_b * of_b / ((double)b.n - 1);
    double df = spread > 0 ? pow(of_a + of_b, 2) / spread : (double)(a.n + b.n) - 2;
    return (Contrast){log_ratio(a, b), sqrt(of_a + of_b), df};
}

static double t_factor_of_inverse(double inverse_df, void *unused) {
    (void)unused;
    return gsl_cdf_tdist_Pinv(0.975, 1 / inverse_df);
}

double t_factor(double df) {
    // GSL finds each quantile by iteration, and a large result needs one per test and run. As a
    // function of 1/df it is smooth enough for a short series to match it to nine digits.
    static gsl_cheb_series *series;
    if (!(df >= 1))
        return gsl_cdf_tdist_Pinv(0.975, df);
    if (!series) {
        series = gsl_cheb_alloc(20);
        gsl_cheb_init(series, &(gsl_function){t_factor_of_inverse, NULL}, 0, 1);
    }
    return gsl_cheb_eval(series, 1 / df);
}

double t_factor_among(double df, size_t intervals) {
    return intervals > 1 ? gsl_cdf_tdist_Qinv(0.025 / (double)intervals, df) : t_factor(df);
}

Estimate interval_of(Contrast contrast) {
    Estimate estimate = {expm1(contrast.log_ratio), NAN, NAN, NAN};
    if (!isfinite(contrast.log_ratio) || !isfinite(contrast.se) || !(contrast.df >= 1))
        return estimate;
    double reach = t_factor(contrast.df) * contrast.se;
    estimate.low = expm1(contrast.log_ratio - reach);
    estimate.high = expm1(contrast.log_ratio + reach);
    return estimate;
}

Estimate estimate_of(Contrast contrast) {
    Estimate estimate = interval_of(contrast);
    if (isnan(estimate.low))
        return estimate;
    if (contrast.se > 0)
        estimate.p = 2 * gsl_cdf_tdist_Q(fabs(contrast.log_ratio) / contrast.se, contrast.df);
    else
        estimate.p = contrast.log_ratio == 0 ? 1 : 0;
    return estimate;
}

static int by_target(gconstpointer left, gconstpointer right) {
    double first = **(double *const *)left;
    double second = **(double *const *)right;
    return (first > second) - (first < second);
}

void holm_adjust(double *p, size_t count) {
    g_autoptr(GPtrArray) ascending = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        if (!isnan(p[i]))
            g_ptr_array_add(ascending, &p[i]);
    g_ptr_array_sort(ascending, by_target);
    double highest = 0;
    for (guint rank = 0; rank < ascending->len; rank++) {
        double *each = ascending->pdata[rank];
        highest = fmax(highest, fmin(1, *each * (ascending->len - rank)));
        *each = highest;
    }
}
