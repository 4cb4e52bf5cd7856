#include "workload/sensor_metrics.h"

#include "workload/built_in.h"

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
G_STATIC_ASSERT(G_N_ELEMENTS(offered) + COUNT_KINDS <= MAX_SENSOR_METRICS);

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
    energy->exponent = is_rate ? -1 : 1;
    energy->scale = is_time && !is_rate ? unit.factor : 1;
}

CountKind metric_count_kind(const Metric *metric) {
    CountKind kind = 0;
    while (kind < COUNT_KINDS && !text_is(metric->sensor, count_name(kind)))
        kind++;
    return kind;
}

bool workload_is_counted(const Workload *workload) {
    FOR_EACH (const Metric, metric, workload->metrics)
        if (metric_count_kind(metric) < COUNT_KINDS)
            return true;
    return false;
}

static GStrv words_of(const Texts *asked) {
    g_autofree char *joined = texts_join(asked, " ");
    g_autofree char *folded = g_ascii_strdown(joined, -1);
    return text_words(g_strdelimit(folded, ",", ' '));
}

bool sensors_include_counts(const Texts *asked) {
    g_auto(GStrv) words = words_of(asked);
    return g_strv_contains((const char *const *)words, "counts");
}

static Metric *add_metric(Workload *workload, const char *name, const char *sensor,
                          const char *unit) {
    const Metric *first = workload->metrics->pdata[0];
    Metric *metric = workload_add_metric(workload, unit, BETTER_UNKNOWN, NULL);
    metric->name = g_strdup(name);
    metric->optional = true;
    metric->sensor = g_strdup(sensor);
    metric->id = g_strdup(first->id);
    return metric;
}

static void add_counts(Workload *workload) {
    // A trial that prints a rate may last a fixed time, and then does an unknown amount of work.
    bool work_is_fixed = ((const Metric *)workload->metrics->pdata[0])->better == BETTER_LOWER;
    for (CountKind kind = 0; kind < COUNT_KINDS; kind++)
        add_metric(workload, count_name(kind), count_name(kind),
                   workload->built_in ? "per operation" : "per trial")
            ->better = work_is_fixed ? BETTER_LOWER : BETTER_UNKNOWN;
    if (workload->built_in)
        built_in_lengthen_for_counts(workload);
}

bool sensor_metrics_add(Workload *workload, const Texts *asked, GError **error) {
    static const char *const known[] = {"energy", "frequency", "temperature", "perf",
                                        "counts", "all",       NULL};
    g_auto(GStrv) words = words_of(asked);
    for (GStrv word = words; *word; word++)
        if (!g_strv_contains(known, *word))
            return refuse(error,
                          "--sensors: there is no '%s'. Choose from energy, frequency, "
                          "temperature, perf, all and counts.",
                          *word);
    if (sensors_include_counts(asked))
        add_counts(workload);
    for (size_t i = 0; i < G_N_ELEMENTS(offered); i++) {
        if (!g_strv_contains((const char *const *)words, offered[i].asked) &&
            !g_strv_contains((const char *const *)words, "all"))
            continue;
        Metric *metric = add_metric(workload, offered[i].name, offered[i].sensor, offered[i].unit);
        if (!offered[i].unit)
            make_energy(metric, workload->metrics->pdata[0]);
    }
    return true;
}

Reading sensor_metric_reading(const Metric *metric, double sensed, double first) {
    double factor = isnan(metric->exponent) ? 1 : pow(first, metric->exponent) * metric->scale;
    return (Reading){sensed * factor, {""}, NAN, NAN, {""}};
}
