#include "workload/sensor_metrics.h"

#include <math.h>

static const struct {
    const char *asked, *name, *sensor, *unit;
} offered[] = {
    {"energy", "energy", "power", NULL},
    {"frequency", "frequency", "frequency", "MHz"},
    {"temperature", "temperature", "temperature", "°C"},
    {"perf", "cycles", "cycles", "cycles"},
    {"perf", "instructions", "instructions", "instructions"},
    {"perf", "branch-misses", "branch-misses", "misses"},
    {"perf", "cache-misses", "cache-misses", "misses"},
    {"perf", "cpu-migrations", "cpu-migrations", "migrations"},
};
G_STATIC_ASSERT(G_N_ELEMENTS(offered) <= MAX_SENSOR_METRICS);

const char *metric_sensor(const Metric *metric) {
    return json_text_at(metric->rules, "sensor");
}

// Many trials last a fixed time, so a trial's energy says nothing of the work done. Power times the
// time for a unit of work does.
static void make_energy(Metric *energy, const Metric *first) {
    Unit unit;
    const char *word = text_is(first->unit, "Seconds") ? "s" : text_or(first->unit, "");
    bool is_time = unit_lookup(word, &unit) && text_is(unit.base, "s");
    bool is_rate = first->better == BETTER_HIGHER;
    energy->better = first->better == BETTER_UNKNOWN ? BETTER_UNKNOWN : BETTER_LOWER;
    energy->unit = is_time && !is_rate
                       ? g_strdup("J")
                       : g_strdup_printf(is_rate ? "W per %s" : "W × %s", text_or(word, "unit"));
    json_object_set_new(energy->rules, "exponent", json_real(is_rate ? -1 : 1));
    json_object_set_new(energy->rules, "scale", json_real(is_time && !is_rate ? unit.factor : 1));
}

bool sensor_metrics_add(Workload *workload, const json_t *asked, GError **error) {
    static const char *const known[] = {"energy", "frequency", "temperature", "perf", "all", NULL};
    g_autofree char *joined = json_join(asked, " ");
    g_autofree char *folded = g_ascii_strdown(joined, -1);
    g_auto(GStrv) words = text_words(g_strdelimit(folded, ",", ' '));
    for (GStrv word = words; *word; word++)
        if (!g_strv_contains(known, *word))
            return refuse(error,
                          "--sensors: there is no '%s'. Choose from energy, frequency, "
                          "temperature, perf and all.",
                          *word);
    const Metric *first = workload->metrics->pdata[0];
    for (size_t i = 0; i < G_N_ELEMENTS(offered); i++) {
        if (!g_strv_contains((const char *const *)words, offered[i].asked) &&
            !g_strv_contains((const char *const *)words, "all"))
            continue;
        Metric *metric = workload_add_metric(workload, offered[i].unit, BETTER_UNKNOWN, NULL);
        metric->name = g_strdup(offered[i].name);
        metric->optional = true;
        metric->rules = json_pack("{ss sO*}", "sensor", offered[i].sensor, "id",
                                  json_object_get(first->rules, "id"));
        if (!offered[i].unit)
            make_energy(metric, first);
    }
    return true;
}

Reading sensor_metric_reading(const Metric *metric, double sensed, double first) {
    double exponent = json_number_at(metric->rules, "exponent");
    return (Reading){isnan(exponent)
                         ? sensed
                         : sensed * pow(first, exponent) * json_number_at(metric->rules, "scale"),
                     {""},
                     NAN,
                     NAN};
}
