#include "base/json.h"
#include "base/text.h"
#include "base/unit_names.h"

#include <math.h>
#include <string.h>

static void durations(void) {
    static const struct {
        const char *text;
        double seconds;
    } good[] = {{"90", 90},   {"1.5s", 1.5},   {"200ms", 0.2},
                {"10m", 600}, {"1h30m", 5400}, {"2 Min", 120}};
    double seconds = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
        g_assert_true(duration_parse(good[i].text, &seconds));
        g_assert_cmpfloat_with_epsilon(seconds, good[i].seconds, 1e-12);
    }
    static const char *const bad[] = {"", "s", "-1s", "1x", "1h30", "1,5s", "1.2.3s", "nan", "1e9"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(duration_parse(bad[i], &seconds));
}

static void percentages(void) {
    double fraction = 0;
    g_assert_true(percent_parse("0.5 %", &fraction));
    g_assert_cmpfloat(fraction, ==, 0.005);
    g_assert_false(percent_parse("1", &fraction));
    g_assert_true(text_is(percent_label(143.62 / 130.26 - 1).text, "+10.3%"));
    g_assert_true(text_is(percent_label(-0.0001).text, "+0.0%"));
}

static void exact_numbers_read_back(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 10000; i++) {
        double value = exp(g_rand_double_range(random, -50, 50));
        g_assert_cmpfloat(g_ascii_strtod(exact_label(value).text, NULL), ==, value);
    }
}

static char *random_bytes(GRand *random) {
    GString *text = g_string_new("");
    for (int left = g_rand_int_range(random, 0, 200); left > 0; left--)
        g_string_append_c(text, (char)g_rand_int_range(random, 1, 256));
    return g_string_free(text, false);
}

static void any_bytes_cross_json(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 1000; i++) {
        g_autofree char *bytes = random_bytes(random);
        g_autoptr(json_t) value = json_from_bytes(bytes);
        g_autofree char *back = json_to_bytes(value);
        g_assert_cmpstr(back, ==, bytes);
    }
}

static void wrapped_text_fits_and_is_harmless(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 1000; i++) {
        g_autofree char *bytes = random_bytes(random);
        g_autoptr(GString) out = g_string_new("");
        text_wrap(out, bytes, 4, 30);
        g_assert_true(g_utf8_validate(out->str, -1, NULL));
        g_assert_null(strpbrk(out->str, "\033\r\a\b"));
        g_auto(GStrv) lines = g_strsplit(out->str, "\n", -1);
        // A word that is too long stays whole, on a line of its own.
        for (GStrv line = lines; *line; line++)
            g_assert_true(text_width(*line) <= 30 || !strchr(g_strchug(*line), ' '));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/units/durations", durations);
    g_test_add_func("/units/percentages", percentages);
    g_test_add_func("/units/exact", exact_numbers_read_back);
    g_test_add_func("/text/bytes", any_bytes_cross_json);
    g_test_add_func("/text/wrap", wrapped_text_fits_and_is_harmless);
    return g_test_run();
}
