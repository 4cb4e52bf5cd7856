#include "report/estimate.h"

#include "base/text.h"
#include "estimate/event.h"

#include <math.h>

static char *headline(const json_t *estimate) {
    g_autofree char *names = json_join(json_object_get(estimate, "mechanisms"), ", ");
    GString *text = g_string_new("");
    g_string_printf(text, "Estimate%s, not a measurement: ",
                    json_flag_at(estimate, "emulated") ? " (emulated)" : "");
    double low = json_number_at(estimate, "low");
    double high = json_number_at(estimate, "high");
    const char *subject = json_text_at(estimate, "subject");
    if (!*names || isnan(low)) {
        g_string_append(text, *names
                                  ? "too little CPU time was used to give a cost."
                                  : "no known mechanism is in use, so there is nothing to price.");
        return g_string_free(text, false);
    }
    g_string_append_printf(text, "the mechanisms in use (%s) add ", names);
    if (isnan(high))
        g_string_append_printf(text, "at least %s", percent_label(low).text + 1);
    else
        g_string_append_printf(text, "between %s and %s", percent_label(low).text + 1,
                               percent_label(high).text + 1);
    g_string_append_printf(text, " to the %s of %s", json_text_at(estimate, "of"), subject);
    if (!isnan(json_number_at(estimate, "cost")))
        g_string_append_printf(text, ", most likely about %s.",
                               percent_label(json_number_at(estimate, "cost")).text + 1);
    else
        g_string_append(text, ". The low end counts only what can be timed from user code, and the "
                              "high end all the time that "
                              "they could be a part of. --calibration narrows it.");
    return g_string_free(text, false);
}

static void append_events(const json_t *estimate, const Terminal *terminal, GString *out) {
    Table *table = table_new(terminal);
    table_column(table, "EVENT", COLUMN_LEFT);
    table_column(table, "COUNT", COLUMN_RIGHT);
    table_column(table, "EXTRA NS EACH", COLUMN_RIGHT);
    for (int event = 0; event < EVENT_KINDS; event++) {
        double number = json_number_at(json_object_get(estimate, "counts"), event_names[event].key);
        const json_t *price =
            json_object_get(json_object_get(estimate, "prices"), event_names[event].key);
        g_autofree char *counted = g_strdup_printf("%.0f", number);
        g_autofree char *each = g_strdup_printf("%.0f to %.0f", json_number_at(price, "low") * 1e9,
                                                json_number_at(price, "high") * 1e9);
        table_cell(table, event == EVENT_CALL && json_flag_at(estimate, "only_reads_and_writes")
                              ? "reads and writes"
                              : event_names[event].words);
        table_cell(table, isnan(number) ? "not counted" : counted);
        table_cell(table, each);
    }
    table_finish(table, g_string_append_c(out, '\n'));
    const json_t *seconds = json_object_get(estimate, "seconds");
    g_string_append_printf(out, "In %.3g s it used %.3g s of user time and %.3g s in the kernel.\n",
                           json_number_at(seconds, "watched"), json_number_at(seconds, "user"),
                           json_number_at(seconds, "system"));
}

void estimate_append_prices(const json_t *each, const Terminal *terminal, GString *out) {
    if (json_array_size(each) == 0)
        return;
    Table *table = table_new(terminal);
    table_column(table, "MECHANISM", COLUMN_LEFT);
    table_column(table, "PRICE ON THIS CPU, WITHOUT THE REFILLS AFTER IT", COLUMN_WRAP);
    for (size_t i = 0; i < json_array_size(each); i++) {
        const json_t *entry = json_array_get(each, i);
        double price = json_number_at(entry, "seconds");
        double bound = json_number_at(entry, "at_most");
        g_autofree char *text = g_strdup_printf(
            "%s%.3g ns for each %s", isnan(price) ? "cannot be timed apart; at most " : "",
            (isnan(price) ? bound : price) * 1e9, text_or(json_text_at(entry, "per"), ""));
        table_cell(table, json_text_at(entry, "mechanism"));
        table_cell(table,
                   isnan(price) && isnan(bound) ? "cannot be timed without switching it" : text);
    }
    table_finish(table, g_string_append_c(out, '\n'));
}

void estimate_append(const json_t *estimate, const Terminal *terminal, GString *out) {
    g_autofree char *sentence = headline(estimate);
    text_wrap(out, sentence, 0, terminal->width);
    append_events(estimate, terminal, out);
    estimate_append_prices(json_object_get(estimate, "sequences"), terminal, out);
    g_string_append(out, "\nIt cannot see:\n");
    g_auto(GStrv) spots = json_to_arguments(json_object_get(estimate, "cannot_see"));
    for (GStrv spot = spots; *spot; spot++)
        text_wrap(g_string_append(out, "  - "), *spot, 4, terminal->width);
}
