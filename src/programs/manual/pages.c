#include "build_config.h"
#include "programs/cli/help.h"
#include "programs/manual/manual.h"

static void append_escaped(GString *out, const char *text) {
    for (; *text; text++) {
        if (*text == '.' && out->str[out->len - 1] == '\n')
            g_string_append(out, "\\&.");
        else if (*text == '\\')
            g_string_append(out, "\\e");
        else if (*text == '-')
            g_string_append(out, "\\-");
        else if (*text == '\'')
            g_string_append(out, "\\(aq");
        else
            g_string_append_c(out, *text);
    }
}

// The markup is roff, in which each '@' stands for the next text.
static void write_roff(GString *out, const char *markup, ...) {
    va_list texts;
    va_start(texts, markup);
    for (; *markup; markup++)
        if (*markup == '@')
            append_escaped(out, va_arg(texts, const char *));
        else
            g_string_append_c(out, *markup);
    va_end(texts);
}

static void write_heading(GString *out, const char *name, const char *summary) {
    g_autofree char *title = g_ascii_strup(name, -1);
    write_roff(out, ".TH @ 1 \"\" \"mitibench @\"\n.nh\n.ad l\n.SH NAME\n@ \\- @\n", title,
               MITIBENCH_VERSION, name, summary);
}

void page_of_program(GString *out) {
    write_heading(out, "mitibench", "measure what CPU vulnerability mitigations cost");
    write_roff(out, ".SH SYNOPSIS\n.B mitibench\nCOMMAND [OPTION...]\n.SH DESCRIPTION\n@\n@\n",
               help_purpose, help_start);
    write_roff(out, ".SH COMMANDS\n");
    for (const Command *const *command = commands; *command; command++)
        write_roff(out, ".TP\n.BR mitibench\\-@ (1)\n@\n", (*command)->name, (*command)->summary);
    write_roff(out, ".SH EXIT STATUS\n@\n.SH SEE ALSO\nThe manual, in\n.IR @ .\n", help_statuses,
               DOCS_FOLDER);
}

static void write_option(const Option *option, GString *out) {
    write_roff(out, ".TP\n");
    if (option->letter)
        g_string_append_printf(out, "\\fB\\-%c\\fR, ", option->letter);
    write_roff(out, option->value ? "\\fB\\-\\-@\\fR \\fI@\\fR\n" : "\\fB\\-\\-@\\fR\n",
               option->name, option->value);
    write_roff(out, "@\n", option->help);
}

void page_of_command(const Command *command, GString *out) {
    g_autofree char *name = g_strconcat("mitibench-", command->name, NULL);
    write_heading(out, name, command->summary);
    write_roff(out, ".SH SYNOPSIS\n.B mitibench @\n@\n.SH DESCRIPTION\n@\n.SH OPTIONS\n",
               command->name, command->usage, command->description);
    for (const OptionGroup *group = command->groups; group->options; group++) {
        if (command->groups[1].options)
            write_roff(out, ".SS @\n", group->heading);
        for (const Option *option = group->options; option->name; option++)
            write_option(option, out);
    }
    if (command->examples)
        write_roff(out, ".SH EXAMPLES\n.nf\n@.fi\n", command->examples);
    write_roff(out, ".SH SEE ALSO\n.BR mitibench (1)\n");
}
