#include "report/gate_view.h"

#include "report/labels.h"

enum { MOST_ITEMS_SHOWN = 12 };

char *gate_item_in_words(const Gate *gate, const GateItem *item) {
    GString *text = g_string_new("");
    Label interval = interval_label(&(Cost){.estimate = {item->value, item->low, item->high, NAN}});
    bool has_interval = *interval.text && gate->kind != GATE_ON_COUNTS;
    if (isfinite(item->value))
        g_string_printf(text, "%s%s%s%s.", percent_label(item->value).text,
                        has_interval ? " (95% interval " : "", has_interval ? interval.text : "",
                        has_interval ? ")" : "");
    if (item->why)
        text_append_item(text, " ", "%s", item->why);
    return g_string_free(text, false);
}

static int worst_first(const GateItem *const *left, const GateItem *const *right) {
    if ((*left)->answer != (*right)->answer)
        return (int)(*right)->answer - (int)(*left)->answer;
    double first = isnan((*left)->value) ? INFINITY : (*left)->value;
    double second = isnan((*right)->value) ? INFINITY : (*right)->value;
    return (first < second) - (first > second);
}

static char *answer_of(const Gate *gate) {
    static const char *const figures[] = {NULL, "cost", "change of cost", "change of a count"};
    static const char *const plurals[] = {NULL, "costs", "changes of cost", "changes of counts"};
    guint all = gate->items->len;
    guint alike = 0;
    FOR_EACH (const GateItem, item, gate->items)
        alike += item->answer == gate->answer;
    g_autofree char *which = all == 1 ? g_strdup_printf("the %s", figures[gate->kind])
                             : alike == all
                                 ? g_strdup_printf("all %u %s", all, plurals[gate->kind])
                                 : g_strdup_printf("%u of %u %s", alike, all, plurals[gate->kind]);
    const char *verb = alike == 1 ? "is" : "are";
    const char *note =
        gate->kind == GATE_ON_COUNTS
            ? " These are exact counts of the kernel's work in an emulator, not timings."
            : "";
    if (gate->answer == GATE_UNDECIDED)
        return g_strdup_printf(
            "Undecided: no %s is shown to be over the limit of %g%%, and not all "
            "are shown to be under it.%s",
            figures[gate->kind], gate->limit * 100, note);
    return g_strdup_printf("%s: %s %s %s the limit of %g%%.%s",
                           gate->answer == GATE_PASS ? "Pass" : "Fail", which, verb,
                           gate->answer == GATE_PASS ? "under" : "over", gate->limit * 100, note);
}

void gate_append_text(const Gate *gate, int width, GString *out) {
    g_autofree char *answer = answer_of(gate);
    text_wrap(out, answer, 0, width);
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    FOR_EACH (GateItem, item, gate->items)
        if (item->answer != GATE_PASS || gate->answer == GATE_PASS)
            g_ptr_array_add(items, item);
    g_ptr_array_sort(items, (GCompareFunc)worst_first);
    guint shown = MIN(items->len, gate->answer == GATE_PASS ? 1 : MOST_ITEMS_SHOWN);
    for (guint i = 0; i < shown; i++) {
        const GateItem *item = items->pdata[i];
        g_autofree char *words = gate_item_in_words(gate, item);
        g_autofree char *line =
            g_strdup_printf("%s: %s%s%s: %s",
                            item->answer == GATE_PASS ? "largest" : gate_answer_names[item->answer],
                            text_or(item->test, isnan(item->value) ? "" : "overall"),
                            item->test || !isnan(item->value) ? ", " : "", item->subject, words);
        text_wrap(g_string_append(out, i == 0 ? "\n" : ""), line, 2, width);
    }
    if (gate->answer != GATE_PASS && shown < items->len)
        g_string_append_printf(out, "There are %u more, which --json and --junit list.\n",
                               items->len - shown);
}
