// Every scored trial as a row.
#include "base/list.h"
#include "report/render.h"

#include <csv.h>
#include <math.h>
#include <string.h>

static void append_text(GString *out, const char *text) {
    // A spreadsheet would run a cell that starts like a formula.
    g_autofree char *cell =
        g_strconcat(text && *text && strchr("=+-@\t\r'", *text) ? "'" : "", text, NULL);
    size_t length = strlen(cell);
    if (strpbrk(cell, ",;\"\r\n\t") || cell[0] == ' ' || g_str_has_suffix(cell, " ")) {
        size_t start = out->len;
        size_t quoted = csv_write(NULL, 0, cell, length);
        csv_write(g_string_set_size(out, start + quoted)->str + start, quoted, cell, length);
    } else {
        g_string_append(out, cell);
    }
    g_string_append_c(out, ',');
}

static void append_number(GString *out, double number) {
    if (!isnan(number))
        g_string_append(out, exact_label(number).text);
    g_string_append_c(out, ',');
}

static void end_row(GString *out) {
    out->str[out->len - 1] = '\n';
}

static void append_trial(GString *out, const Test *test, const Run *run, const Trial *trial) {
    append_text(out, test->id);
    append_text(out, run->system);
    append_text(out, run->config);
    append_number(out, trial->value);
    append_text(out, test->unit);
    append_text(out, better_name(test->better));
    append_text(out, test_series(test, run)->version);
    append_text(out, trial->origin->invocation);
    append_text(out, trial->origin->boot);
    append_number(out, trial->round == NO_ROUND ? NAN : (double)trial->round + 1);
    append_text(out, role_name(test->role));
    append_text(out, run->emulated ? "emulated" : "");
    for (int field = 0; field < USAGE_COUNT; field++)
        append_number(out, trial->detail ? trial->detail->usage.of[field] : NAN);
    end_row(out);
}

bool render_csv(const Analysis *analysis, const Terminal *terminal, GString *out, GError **error) {
    (void)terminal, (void)error;
    g_string_append(
        out, "test,system,config,value,unit,better,version,invocation,boot,round,role,emulated,");
    for (int field = 0; field < USAGE_COUNT; field++)
        append_text(out, usage_names[field]);
    end_row(out);
    FOR_EACH (const Test, test, analysis->tests)
        FOR_EACH (const Run, run, analysis->result->runs) {
            const Series *series = test_series(test, run);
            for (guint i = 0; series && i < series->trials->len; i++)
                if (g_array_index(series->trials, Trial, i).status == STATUS_OK)
                    append_trial(out, test, run, &g_array_index(series->trials, Trial, i));
        }
    return true;
}
