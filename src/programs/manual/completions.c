#include "programs/cli/help.h"
#include "programs/manual/manual.h"

#define LIST_WORKLOADS "mitibench list --names workloads 2>/dev/null"
#define LIST_PRESETS "mitibench list --names presets 2>/dev/null"

static bool takes_workloads(const Command *command) {
    return text_has(command->usage, "WORKLOAD");
}

// The words that may follow an option, as a shell would expand them. NULL stands for a file.
static char *values_of(const Option *option) {
    if (option->type == OPTION_CHOICE)
        return g_strdelimit(g_strdup(option->value), "|", ' ');
    if (text_is(option->name, "config"))
        return g_strdup("$(" LIST_PRESETS ")");
    return option->type == OPTION_TEXT || option->type == OPTION_TEXTS ? NULL : g_strdup("");
}

static void write_bash_command(const Command *command, GString *out) {
    g_autoptr(GPtrArray) options = options_list(command->groups);
    g_autoptr(GString) names = g_string_new("");
    g_string_append_printf(out, "    %s)\n        case $previous in\n", command->name);
    FOR_EACH (const Option, option, options) {
        text_append_item(names, " ", "--%s", option->name);
        if (!option->value)
            continue;
        g_autofree char *values = values_of(option);
        g_string_append_printf(out, "        --%s", option->name);
        if (option->letter)
            g_string_append_printf(out, " | -%c", option->letter);
        g_string_append_printf(out, ") words=\"%s\" ;;\n", text_or(values, ""));
    }
    g_string_append_printf(out,
                           "        *) if [[ $current == -* ]]; then words='%s'; %sfi ;;\n"
                           "        esac ;;\n",
                           names->str,
                           takes_workloads(command) ? "else words=$(" LIST_WORKLOADS "); " : "");
}

void completions_for_bash(GString *out) {
    g_string_append(out, "_mitibench() {\n"
                         "    local current=$2 previous=$3 words=\n"
                         "    [[ \" ${COMP_WORDS[*]:0:COMP_CWORD} \" == *' -- '* ]] && return\n"
                         "    ((COMP_CWORD == 1)) && words='");
    for (const Command *const *command = commands; *command; command++)
        g_string_append_printf(out, "%s ", (*command)->name);
    g_string_append(out, "--help --version'\n    ((COMP_CWORD > 1)) && case ${COMP_WORDS[1]} in\n");
    for (const Command *const *command = commands; *command; command++)
        write_bash_command(*command, out);
    g_string_append(out, "    esac\n"
                         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
                         "}\n"
                         "complete -o default -F _mitibench mitibench\n");
}

// One word, which zsh and fish both read back as the text.
G_GNUC_PRINTF(2, 3) static void append_word(GString *out, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    g_autofree char *quoted = g_shell_quote(text);
    g_string_append_printf(out, " %s", quoted);
}

static void write_zsh_option(const Option *option, GString *out) {
    g_autoptr(GString) rest = g_string_new(option->help);
    g_string_replace(rest, "]", "\\]", 0);
    g_string_append_c(g_string_prepend_c(rest, '['), ']');
    g_autofree char *values = values_of(option);
    if (option->value && values)
        g_string_append_printf(rest, ":%s:{compadd -- %s}", option->name, values);
    else if (option->value)
        g_string_append_printf(rest, ":%s:_files", option->name);
    const char *repeats = option->type == OPTION_TEXTS ? "*" : "";
    g_string_append(out, " \\\n   ");
    append_word(out, "%s--%s%s%s", repeats, option->name, option->value ? "=" : "", rest->str);
    if (option->letter)
        append_word(out, "%s-%c%s%s", repeats, option->letter, option->value ? "+" : "", rest->str);
}

void completions_for_zsh(GString *out) {
    g_string_append(out, "#compdef mitibench\nif ((CURRENT == 2)); then\n  local -a known=(");
    for (const Command *const *command = commands; *command; command++)
        append_word(out, "%s:%s", (*command)->name, (*command)->summary);
    g_string_append(out, ")\n  _describe command known\n  return\nfi\n"
                         "shift words\n((CURRENT--))\ncase $words[1] in\n");
    for (const Command *const *command = commands; *command; command++) {
        g_string_append_printf(out, "%s)\n  _arguments -S", (*command)->name);
        g_autoptr(GPtrArray) options = options_list((*command)->groups);
        FOR_EACH (const Option, option, options)
            write_zsh_option(option, out);
        append_word(out, "*:argument:{%s_files}",
                    takes_workloads(*command) ? "compadd -- $(" LIST_WORKLOADS "); " : "");
        g_string_append(out, " ;;\n");
    }
    g_string_append(out, "esac\n");
}

static void write_fish_option(const Option *option, GString *out) {
    g_string_append_printf(out, " -l %s", option->name);
    if (option->letter)
        g_string_append_printf(out, " -s %c", option->letter);
    g_autofree char *values = values_of(option);
    if (option->value)
        g_string_append(out, values ? " -x -a" : " -r");
    // Before 3.4, fish runs a command only in brackets without a dollar sign.
    if (option->value && values)
        append_word(out, "%s", values + (*values == '$'));
    g_string_append(out, " -d");
    append_word(out, "%s", option->help);
}

void completions_for_fish(GString *out) {
    for (const Command *const *command = commands; *command; command++) {
        const char *name = (*command)->name;
        g_string_append_printf(out, "complete -c mitibench -n __fish_use_subcommand -f -a %s -d",
                               name);
        append_word(out, "%s", (*command)->summary);
        g_autofree char *start =
            g_strdup_printf("\ncomplete -c mitibench -n '__fish_seen_subcommand_from %s'", name);
        if (takes_workloads(*command))
            g_string_append_printf(out, "%s -a '(" LIST_WORKLOADS ")'", start);
        g_autoptr(GPtrArray) options = options_list((*command)->groups);
        FOR_EACH (const Option, option, options)
            write_fish_option(option, g_string_append(out, start));
        g_string_append_c(out, '\n');
    }
}
