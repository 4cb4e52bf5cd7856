#include "report/labels.h"

#include <math.h>
#include <string.h>

char *test_name(const Test *test) {
    if (!test->imported)
        return g_strdup(test->id);
    return g_strjoin(": ", test->title, test->description, NULL);
}

char *test_family(const Test *test) {
    return test->imported ? g_strdup(test->title) : g_strndup(test->id, strcspn(test->id, "/"));
}

const char *test_role(const Test *test) {
    return test->derived ? "derived" : role_name(test->role);
}

char *test_versions(const Analysis *analysis, const Test *test) {
    g_autoptr(GPtrArray) versions = g_ptr_array_new();
    FOR_EACH (const Run, run, analysis->result->runs) {
        const Series *series = test_series(test, run);
        if (series && series->version && !g_ptr_array_find(versions, series->version, NULL))
            g_ptr_array_add(versions, (char *)series->version);
    }
    return versions->len > 0 ? text_name_some(versions, 3) : NULL;
}

Measure measure_of(const Analysis *analysis, const Test *test) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    Measure measure = {text_or(test->unit, ""), test->better, 1, false};
    bool normalisable = analysis->options.normalise;
    if (!normalisable && !text_is(test->unit, "s"))
        return measure;
    double least = INFINITY;
    FOR_EACH (const Run, run, analysis->result->runs) {
        Summary summary = analysis_score(analysis, test, run)->summary;
        least = fmin(least, summary.mean);
        normalisable &= summary.n == 0 || !isnan(analysis_normalised(analysis, test, run));
    }
    if (normalisable && isfinite(least))
        return (Measure){"Relative performance", BETTER_HIGHER, 1, true};
    for (size_t step = 1; text_is(test->unit, "s") && least > 0 && least * measure.factor < 1 &&
                          step < G_N_ELEMENTS(units);
         step++)
        measure = (Measure){units[step], test->better, measure.factor * 1000, false};
    return measure;
}

double value_shown(const Analysis *analysis, const Test *test, const Run *run, Measure measure,
                   double value) {
    if (!measure.normalised)
        return value * measure.factor;
    double base = analysis_score(analysis, test, analysis_baseline(analysis, run))->summary.mean;
    return test->better == BETTER_LOWER ? base / value : value / base;
}

Summary summary_shown(const Analysis *analysis, const Test *test, const Run *run, Measure measure) {
    Summary summary = analysis_score(analysis, test, run)->summary;
    double mean = value_shown(analysis, test, run, measure, summary.mean);
    double stretch = measure.normalised ? mean / summary.mean : measure.factor;
    return (Summary){mean, summary.se * stretch, summary.n};
}

Label value_label(double value) {
    if (!(fabs(value) >= 10 && fabs(value) < 1e15))
        return value == 0 ? (Label){"0"} : number_label(value);
    Label label = fixed_label(value, 2);
    char *point = strchr(label.text, '.');
    if (point[1] == '0' && point[2] == '0')
        *point = '\0';
    return label;
}

Label score_word(const Score *score, const Series *series) {
    Label label = {"-"};
    const char *word = series && series->stated ? series->stated->text : NULL;
    if (word && strlen(word) < sizeof label.text)
        g_strlcpy(label.text, word, sizeof label.text);
    else if (word && strspn(word, "PASFIL,") == strlen(word))
        g_strlcpy(label.text, strstr(word, "FAIL") ? "some FAIL" : "all PASS", sizeof label.text);
    else if (series)
        g_strlcpy(label.text, word ? "not a number" : status_name(score->status),
                  sizeof label.text);
    return label;
}

char *interval_label(const Cost *cost) {
    if (isnan(cost->estimate.low))
        return g_strdup("");
    Label low = percent_label(cost->estimate.low);
    low.text[strlen(low.text) - 1] = '\0';
    return g_strconcat(low.text, " to ", percent_label(cost->estimate.high).text, NULL);
}

char *cost_label(const Cost *cost) {
    g_autofree char *interval = interval_label(cost);
    return g_strconcat(percent_label(cost->estimate.cost).text, *interval ? " (" : "", interval,
                       *interval ? "), " : ", ", verdict_name(cost->verdict), NULL);
}

char *run_label(const Analysis *analysis, const Run *run) {
    g_autofree char *name = analysis_run_name(analysis, run);
    return g_strconcat(name, run->emulated ? " (emulated)" : "", NULL);
}

void append_markup_text(GString *out, const char *text) {
    g_autofree char *printable = text_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_autoptr(GString) readable = g_string_new(escaped);
    g_string_replace(readable, "&apos;", "'", 0);
    gsize start = out->len;
    g_string_append(out, readable->str);
    // XML has no U+FFFE or U+FFFF; they become U+FFFD.
    for (char *at = out->str + start; (at = strstr(at, "\xef\xbf")); at += 2)
        at[2] = (char)MIN((unsigned char)at[2], 0xbd);
}
