#include "workload/scoring.h"

#include "base/error.h"
#include "workload/matching.h"

#include <math.h>

static bool look_for(const char *pattern, const GString *output, bool *found, GError **error) {
    g_autoptr(GRegex) compiled = output_pattern_compile(pattern, error);
    g_autofree char *text = output_plain_text(output->str, output->len, true);
    return compiled && output_matches(compiled, text, found, error);
}

bool scoring_check_output(const json_t *rules, const GString *output, GError **error) {
    const char *pattern = NULL;
    json_t *meaning = NULL;
    bool found = false;
    json_object_foreach (json_object_get(rules, "reject"), pattern, meaning) {
        if (!look_for(pattern, output, &found, error))
            return false;
        if (found)
            return fail(error, "%s (it printed '%s')",
                        text_or(json_string_value(meaning), "its output is rejected"), pattern);
    }
    g_auto(GStrv) expected = json_to_arguments(json_object_get(rules, "expect"));
    for (GStrv each = expected; *each; each++) {
        if (!look_for(*each, output, &found, error))
            return false;
        if (!found)
            return fail(error, "the output holds no match for '%s'", *each);
    }
    return true;
}

static double scale_of(const Metric *metric) {
    double scale = json_number_at(metric->rules, "scale");
    return isnan(scale) ? 1 : scale;
}

static double read_extreme(const Metric *metric, const char *key, const GString *output) {
    const char *pattern = json_text_at(metric->rules, key);
    g_autoptr(GRegex) compiled = pattern ? output_pattern_compile(pattern, NULL) : NULL;
    Reading reading;
    return compiled && output_read(compiled, metric->unit, metric->decimal_mark, output->str,
                                   output->len, &reading, NULL)
               ? reading.value * scale_of(metric)
               : NAN;
}

static bool is_plausible(const Metric *metric, double value, GError **error) {
    double least = json_number_at(metric->rules, "least");
    double most = json_number_at(metric->rules, "most");
    if (isnan(least) ? !(value > 0) : value < least)
        return fail(error, "its result of %g %s is too low to be real", value, metric->unit);
    return !(value > most) ||
           fail(error, "its result of %g %s is too high to be real", value, metric->unit);
}

bool scoring_read(const Workload *workload, const Metric *metric, const GRegex *pattern,
                  const GString *output, double wall_seconds, Reading *reading, GError **error) {
    *reading = (Reading){wall_seconds, {"s"}, NAN, NAN, {""}};
    if (pattern && !output_read(pattern, metric->unit, metric->decimal_mark, output->str,
                                output->len, reading, error))
        return false;
    if (!metric->rules)
        return true;
    const char *work = json_text_at(metric->rules, "work");
    if (work) {
        const char *amount = json_text_at(json_object_get(workload->recipe, "with"), work);
        reading->value = g_ascii_strtod(text_or(amount, "0"), NULL) / wall_seconds;
    }
    reading->value *= scale_of(metric);
    reading->least = read_extreme(metric, "min", output);
    reading->most = read_extreme(metric, "max", output);
    return is_plausible(metric, reading->value, error);
}
