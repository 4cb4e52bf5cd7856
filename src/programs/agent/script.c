#include "programs/agent/script.h"

enum { MAX_QUOTED_BYTES = 200 };

GStrv script_arguments(const char *script) {
    return g_strdupv((GStrv)ARGUMENTS("/bin/sh", "-euc", script));
}

static char *last_line(const GString *output) {
    const char *end = output->str + output->len;
    while (end > output->str && g_ascii_isspace(end[-1]))
        end--;
    const char *start = end;
    while (start > output->str && start[-1] != '\n')
        start--;
    g_autofree char *line = g_strndup(start, (gsize)MIN(end - start, MAX_QUOTED_BYTES));
    return text_printable(line);
}

void script_read_last_line(Ending *ending) {
    if (ending->status != STATUS_FAILED || ending->exit_code <= 0)
        return;
    g_autofree char *line = last_line(ending->output);
    ending->exit_code = -1;
    ending->not_applied = g_str_has_prefix(line, "not-applied: ");
    if (ending->not_applied || g_str_has_prefix(line, "skip: "))
        ending_set(ending, STATUS_SKIPPED, g_strdup(strchr(line, ' ') + 1));
    else if (*line)
        ending_set(ending, STATUS_FAILED, g_strdup_printf("%s, after '%s'", ending->reason, line));
}

bool script_run(const char *step, const char *script, Launch request, Ending *ending,
                GError **error) {
    ending_clear(ending);
    if (!script) {
        ending_set(ending, STATUS_OK, NULL);
        return true;
    }
    g_auto(GStrv) arguments = script_arguments(script);
    request.arguments = arguments;
    bool finished = launch(&request, ending, error);
    script_read_last_line(ending);
    if (ending->status == STATUS_FAILED || ending->status == STATUS_TIMEOUT)
        ending_set(ending, ending->status,
                   g_strdup_printf("its %s step failed: %s", step, ending->reason));
    return finished;
}
