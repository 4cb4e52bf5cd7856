#include "result/details.h"

#include "base/codec.h"
#include "base/numbers.h"

TextMap *series_details(const Series *series) {
    TextMap *details = text_map_from_text(series->details);
    return details ? details : text_map_new();
}

void series_add_details(Result *result, Series *series, const TextMap *details, double least,
                        double most) {
    if (map_size(details) == 0 && isnan(least) && isnan(most))
        return;
    g_autoptr(TextMap) all = series_details(series);
    least = fmin(least,
                 fmin(text_map_number(all, "min-result"), text_map_number(details, "min-result")));
    most = fmax(most,
                fmax(text_map_number(all, "max-result"), text_map_number(details, "max-result")));
    text_map_merge(all, details, true);
    text_map_put_number(all, "min-result", least);
    text_map_put_number(all, "max-result", most);
    g_autofree char *text = text_map_to_text(all);
    series->details = result_text(result, text);
}

TextMap *series_all_details(const Series *series) {
    TextMap *all = text_map_from_text(series->details);
    for (const Stated *block = series->stated; block; block = block->next) {
        g_autoptr(TextMap) own = text_map_from_text(block->details);
        if (all)
            text_map_merge(all, own, false);
        else
            all = g_steal_pointer(&own);
    }
    return all ? all : text_map_new();
}

void series_set_functions(Result *result, Series *series, const TextMap *functions) {
    g_autoptr(TextMap) details = text_map_new();
    map_set(details, "functions", text_map_to_text(functions))->is_json = true;
    series_add_details(result, series, details, NAN, NAN);
}

TextMap *series_functions(const Series *series) {
    g_autoptr(TextMap) details = series ? text_map_from_text(series->details) : NULL;
    return text_map_from_text(map_get(details, "functions"));
}

double series_extreme(const Series *series, const TextMap *details, bool greatest) {
    if (!series->stated || !series->stated->text)
        return text_map_number(details, greatest ? "max-result" : "min-result");
    Points points = points_summarise(series->stated->text);
    return greatest ? points.most : points.least;
}

double series_seconds(const Series *series) {
    double seconds = 0;
    for (guint i = 0; i < series->trial_count; i++) {
        const TrialDetail *detail = series->trials[i].detail;
        seconds += detail ? fmax(0, detail->usage.of[USAGE_WALL]) : 0;
    }
    for (const Stated *block = series->stated; block; block = block->next) {
        g_autoptr(json_t) details = json_loads(text_or(block->details, ""), 0, NULL);
        const json_t *given = json_object_get(details, "test-run-times");
        const char *times = text_or(json_string_value(given), "");
        seconds += json_number_value(given);
        for (double each = 0; number_scan(&times, &each); times += *times == ':')
            seconds += each;
    }
    return seconds;
}
