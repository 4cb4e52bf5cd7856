#include "cli/estimate_options.h"

#include "base/codec.h"
#include "base/error.h"
#include "catalogue/catalogue.h"
#include "cli/command.h"
#include "workload/workload.h"

enum { USUAL_SECONDS = 10 };

static const Option subjects[] = {
    {"pid", 0, OPTION_TEXTS, "PID",
     "A running process, with its threads and all its children. Repeat it", 0, 0},
    {"service", 0, OPTION_TEXT, "NAME", "A running systemd service", 0, 0},
    {"cgroup", 0, OPTION_TEXT, "PATH", "A cgroup and all below it, such as a container's", 0, 0},
    {"system", 0, OPTION_FLAG, NULL, "The whole machine, with its services ranked by what they pay",
     0, 0},
    {"for", 0, OPTION_DURATION, "TIME", "How long to watch those (10s)", 0, 0},
    SSH_OPTIONS,
    {0},
};

static const Option bases[] = {
    {"counts", 0, OPTION_TEXT, "RESULT",
     "Take exact counts from this result of 'mitibench run --accel tcg --sensors counts'", 0, 0},
    {"calibration", 0, OPTION_TEXT, "RESULT",
     "Take prices from this comparison on the same CPU and kernel, made by 'mitibench run "
     "calibration'",
     0, 0},
    {"count-calls", 0, OPTION_FLAG, NULL,
     "Count every system call. It needs root, and slows each call by about 200 ns", 0, 0},
    {0},
};

static const Option outputs[] = {
    {"output", 'o', OPTION_TEXT, "FILE",
     "Also save it in this result, adding to it if it exists, and write its page", 0, 0},
    JSON_OPTION,
    {"prometheus", 0, OPTION_FLAG, NULL, "Print metrics for the node exporter's text files", 0, 0},
    HELP_OPTION,
    {0},
};

const OptionGroup estimate_option_groups[] = {
    {"What is running", subjects}, {"A better basis", bases}, {"Output", outputs}, {0}};

void estimate_options_clear(EstimateOptions *options) {
    g_clear_pointer(&options->request, record_unref);
    g_strfreev(options->hosts);
    g_free(options->calibration);
    g_free(options->counts);
    g_free(options->output);
}

// One --pid may hold a list, as pidof and pgrep print them.
static bool read_pids(const json_t *given, GPtrArray *ids, GError **error) {
    g_autofree char *joined = json_join(given, " ");
    g_auto(GStrv) words = text_words(g_strdelimit(joined, ",", ' '));
    for (GStrv word = words; *word; word++) {
        if (!g_ascii_string_to_signed(*word, 10, 1, G_MAXINT, NULL, NULL))
            return refuse(error, "--pid takes a whole number from 1 to %d, not '%s'", G_MAXINT,
                          *word);
        g_ptr_array_add(ids, g_strdup(*word));
    }
    return ids->len > 0 || refuse(error, "--pid needs the id of a process");
}

static bool read_workloads(const json_t *names, GPtrArray *ids, GError **error) {
    g_autoptr(Texts) texts = texts_new();
    codec_decode_list(NULL, names, texts, NULL);
    g_autoptr(Catalogue) catalogue = catalogue_load(NULL, error);
    g_autoptr(GPtrArray) workloads =
        catalogue ? catalogue_select_all(catalogue, texts, error) : NULL;
    if (!workloads)
        return fail_within(error, "a command of your own goes after '--'; ");
    FOR_EACH (const Workload, workload, workloads) {
        if (!workload->built_in)
            return refuse(error,
                          "%s is not a built-in workload. Start the program yourself, and give "
                          "--pid, --service or '-- COMMAND'.",
                          workload->id);
        g_ptr_array_add(ids, g_strdup(workload->id));
    }
    return true;
}

static bool read_subject(const json_t *given, EstimateRequest *request, GError **error) {
    static const char *const keys[] = {
        [SUBJECT_COMMAND] = "command", [SUBJECT_BUILT_INS] = "arguments",
        [SUBJECT_PROCESSES] = "pid",   [SUBJECT_SERVICE] = "service",
        [SUBJECT_CGROUP] = "cgroup",   [SUBJECT_MACHINE] = "system"};
    int named = 0;
    for (SubjectKind kind = 0; kind < G_N_ELEMENTS(keys); kind++) {
        const json_t *value = json_object_get(given, keys[kind]);
        if (value && !(json_is_array(value) && json_array_size(value) == 0)) {
            request->kind = kind;
            named++;
        }
    }
    if (named != 1)
        return refuse(error, "give one of '-- COMMAND', --pid, --service, --cgroup, --system and "
                             "built-in workloads such as 'quick'");
    const json_t *value = json_object_get(given, keys[request->kind]);
    switch (request->kind) {
    case SUBJECT_COMMAND:
        return codec_decode_list(NULL, value, request->words, error);
    case SUBJECT_BUILT_INS:
        return read_workloads(value, request->words, error);
    case SUBJECT_PROCESSES:
        return read_pids(value, request->words, error);
    case SUBJECT_MACHINE:
        return true;
    default:
        g_ptr_array_add(request->words, json_to_bytes(value));
        return true;
    }
}

bool estimate_options_read(json_t *given, EstimateOptions *options, GError **error) {
    bool as_json = json_flag_at(given, "json");
    bool as_metrics = json_flag_at(given, "prometheus");
    *options =
        (EstimateOptions){.request = estimate_request_new(SUBJECT_COMMAND),
                          .hosts = json_to_arguments(json_object_get(given, "ssh")),
                          .calibration = json_to_bytes(json_object_get(given, "calibration")),
                          .counts = json_to_bytes(json_object_get(given, "counts")),
                          .output = json_to_bytes(json_object_get(given, "output")),
                          .printing = as_json      ? PRINT_JSON
                                      : as_metrics ? PRINT_PROMETHEUS
                                                   : PRINT_TEXT};
    EstimateRequest *request = options->request;
    if (!read_subject(given, request, error))
        return false;
    bool has_window = json_object_get(given, "for") != NULL;
    bool is_running = request->kind > SUBJECT_BUILT_INS;
    request->seconds = has_window ? json_number_at(given, "for") : USUAL_SECONDS;
    request->count_calls = json_flag_at(given, "count-calls");
    if (has_window && !is_running)
        return refuse(error, "--for is for what is already running. A command is watched to its "
                             "end.");
    if (options->counts && (is_running || options->calibration))
        return refuse(error, "--counts is for the command or workloads that were counted, and "
                             "without --calibration");
    if (*options->hosts && (options->counts || options->calibration))
        return refuse(error, "--counts and --calibration are for this machine. Leave out --ssh.");
    if (json_object_get(given, "ssh-config") && !*options->hosts)
        return refuse(error, "--ssh-config is for --ssh. Add that.");
    return !(as_json && as_metrics) || refuse(error, "give only one of --json and --prometheus");
}
