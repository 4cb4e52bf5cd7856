#include "experiment/own_command.h"

#include "base/error.h"
#include "base/files.h"
#include "base/unit_names.h"
#include "workload/output.h"

#include <math.h>

enum { COMMAND_TIMEOUT = 3600, CHECKSUM_DIGITS = 8 };

// Results of format 1 hold one text in place of each list.
static size_t count_of_reads(const json_t *options) {
    const json_t *reads = json_object_get(options, "read");
    return json_is_string(reads) ? 1 : json_array_size(reads);
}

static const char *pattern_of(const json_t *options, size_t read) {
    return text_or(json_text_at(options, "read"),
                   json_text_in(json_object_get(options, "read"), read));
}

// As many values as reads go together in order. Otherwise a value is for the reads between it and
// the value before, or for all if it comes before any.
static const char *value_for_read(const json_t *options, const char *name, size_t read) {
    const json_t *values = json_object_get(options, name);
    if (json_array_size(values) == count_of_reads(options))
        return json_text_in(json_array_get(values, read), 1);
    const char *chosen = json_string_value(values);
    double chosen_after = INFINITY;
    for (size_t i = 0; i < json_array_size(values); i++) {
        double after = json_number_in(json_array_get(values, i), 0);
        if (after == 0 || (after > (double)read && after <= chosen_after)) {
            chosen = json_text_in(json_array_get(values, i), 1);
            chosen_after = after == 0 ? INFINITY : after;
        }
    }
    return chosen;
}

static bool add_read(Workload *command, const json_t *options, size_t read, GError **error) {
    const char *pattern = text_or(pattern_of(options, read), "");
    const char *unit = value_for_read(options, "unit", read);
    Better better = better_from_name(value_for_read(options, "better", read));
    g_autoptr(GRegex) compiled = output_pattern_compile(pattern, error);
    if (!compiled)
        return fail_within(error, "--read: ");
    if (better == BETTER_UNKNOWN && unit)
        better = unit_direction(unit);
    if (better == BETTER_UNKNOWN)
        return refuse(error,
                      "--read needs --better lower or --better higher, unless --unit is a time or "
                      "a rate. Put that after --read '%s'.",
                      pattern);
    Metric *metric = workload_add_metric(command, unit, better, pattern);
    metric->name = read > 0 ? g_strdup_printf("%zu", read + 1) : NULL;
    metric->decimal_mark = decimal_mark_named(json_text_at(options, "decimal"));
    return true;
}

static bool add_metrics(Workload *command, const json_t *options, GError **error) {
    size_t reads = count_of_reads(options);
    if (reads > MAX_METRICS - MAX_SENSOR_METRICS)
        return refuse(error, "--read can be given %d times at most",
                      MAX_METRICS - MAX_SENSOR_METRICS);
    if (reads == 0 && (json_object_get(options, "unit") || json_object_get(options, "better") ||
                       json_object_get(options, "decimal")))
        return refuse(error, "--unit, --better and --decimal describe the number that --read "
                             "finds. Add --read PATTERN.");
    for (size_t read = 0; read < reads; read++)
        if (!add_read(command, options, read, error))
            return false;
    return reads > 0 || workload_add_metric(command, "s", BETTER_LOWER, NULL);
}

static bool add_file(GChecksum *sum, const char *name, const char *folder) {
    g_autofree char *path = name ? g_canonicalize_filename(name, folder) : NULL;
    g_autoptr(GMappedFile) file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                      ? g_mapped_file_new(path, false, NULL)
                                      : NULL;
    if (file && g_mapped_file_get_length(file) > 0)
        g_checksum_update(sum, (const guchar *)g_mapped_file_get_contents(file),
                          (gssize)g_mapped_file_get_length(file));
    return file != NULL;
}

// A checksum of the program and of the scripts that it is given, so that two programs of one name
// never pool. Other arguments may be files that the command itself changes.
static char *version_of(const Workload *command) {
    const char *name = command->command[0];
    g_autofree char *program =
        strchr(name, '/')
            ? g_strdup(name)
            : file_find_program(name, text_or(g_getenv("PATH"), ""), text_or(command->folder, "."));
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    bool found = add_file(sum, program, command->folder);
    for (GStrv argument = command->command + 1; *argument; argument++)
        if (g_regex_match_simple("\\.(sh|bash|py|pl|rb|js|lua|php|jar|awk|R)\\z", *argument,
                                 G_REGEX_RAW, 0))
            add_file(sum, *argument, command->folder);
    return found ? g_strndup(g_checksum_get_string(sum), CHECKSUM_DIGITS) : NULL;
}

static char *describe_work(const Workload *command) {
    GString *work = g_string_new(command->title);
    if (command->prepare)
        g_string_append_printf(work, "\nprepare: %s", command->prepare);
    FOR_EACH (const Metric, metric, command->metrics)
        if (metric->pattern)
            g_string_append_printf(work, "\nread: %s", metric->pattern);
    return g_string_free(work, false);
}

bool plan_add_command(Plan *plan, GError **error) {
    const json_t *options = plan->options;
    g_auto(GStrv) arguments = json_to_arguments(json_object_get(options, "command"));
    static const char *const own_options[] = {"name", "prepare", "read",
                                              "unit", "better",  "decimal"};
    for (size_t i = 0; !*arguments && i < G_N_ELEMENTS(own_options); i++)
        if (json_object_get(options, own_options[i]))
            return refuse(error, "--%s is for a command of your own. Put one after '--'.",
                          own_options[i]);
    if (!*arguments)
        return true;

    g_autofree char *program = g_path_get_basename(*arguments);
    g_autofree char *name = text_printable(text_or(json_text_at(options, "name"), program));
    g_autofree char *id = g_strconcat("command/", name, NULL);
    g_autofree char *line = text_command_line(arguments);
    Workload *command = plan->command = workload_new(id, line);
    command->command = g_steal_pointer(&arguments);
    command->prepare = json_to_bytes(json_object_get(options, "prepare"));
    command->folder = json_to_bytes(json_object_get(options, "folder"));
    command->timeout = COMMAND_TIMEOUT;
    // What --prepare builds is not yet the program that will run.
    command->version = command->prepare ? NULL : version_of(command);
    g_ptr_array_add(plan->workloads, command);
    plan->budget += SECONDS_PER_COMMAND;
    if (!add_metrics(command, options, error))
        return false;
    command->arguments = describe_work(command);
    return true;
}
