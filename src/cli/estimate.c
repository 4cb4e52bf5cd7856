// mitibench estimate
#include "cli/estimate.h"

#include "base/process.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"
#include "estimate/calibration.h"
#include "estimate/sequences.h"
#include "formats/input.h"
#include "machine/cpu.h"
#include "machine/state.h"
#include "report/estimate.h"

#include <math.h>

enum { USUAL_SECONDS = 10 };

static json_t *range_to_json(const char *middle, Range range) {
    return json_pack("{so so so}", middle, json_from_number(range.likely), "low",
                     json_from_number(range.low), "high", json_from_number(range.high));
}

static bool find_prices(const json_t *options, json_t *estimate, Prices *prices, GError **error) {
    g_autoptr(Sysroot) sysroot = sysroot_live();
    g_autoptr(json_t) cpu = cpu_describe(sysroot);
    g_autoptr(json_t) state = state_here();
    json_t *in_use = json_object_get(state, "mechanisms");
    g_autofree char *path = json_to_bytes(json_object_get(options, "calibration"));
    json_object_update_new(estimate, json_pack("{sO sb so s[]}", "mechanisms", in_use, "emulated",
                                               cpu_is_emulated(sysroot), "calibration",
                                               json_from_text(path), "sequences"));
    if (!path)
        return sequences_prices(in_use, prices, json_object_get(estimate, "sequences"), error);
    g_autoptr(Result) result = input_read_all((char *[]){path, NULL}, error);
    return result &&
           (calibration_prices(result, json_text_at(cpu, "model"), state, prices, error) ||
            fail_within(error, "%s: ", path));
}

static bool count(const json_t *options, json_t *estimate, Counts *counts, GError **error) {
    g_auto(GStrv) command = json_to_arguments(json_object_get(options, "command"));
    double seconds =
        json_object_get(options, "for") ? json_number_at(options, "for") : USUAL_SECONDS;
    pid_t process = (pid_t)json_integer_at(options, "pid");
    if (*command) {
        json_take_text(estimate, "subject", text_command_line(command));
        return count_command(command, counts, error);
    }
    json_take_text(estimate, "subject",
                   process ? g_strdup_printf("process %d", process)
                           : g_strdup("this machine's work"));
    console_say("Counting for %s", duration_label(seconds).text);
    return process ? count_process(process, seconds, counts, error)
                   : count_system(seconds, counts, error);
}

static void put_forecast(json_t *estimate, const Counts *counts, const Prices *prices) {
    Forecast forecast = forecast_of(counts, prices);
    json_object_update_new(
        estimate,
        range_to_json("cost", isnan(counts->wall) ? forecast.cpu_cost : forecast.wall_cost));
    for (int event = 0; event < EVENT_KINDS; event++) {
        json_object_set_new(json_member(estimate, "counts", json_object), event_names[event].key,
                            isnan(counts->of[event]) ? json_null()
                                                     : json_integer((json_int_t)counts->of[event]));
        json_object_set_new(json_member(estimate, "prices", json_object), event_names[event].key,
                            range_to_json("seconds", prices->of[event]));
    }
    json_object_update_new(
        estimate,
        json_pack("{ss so so so sb s{so so so so} so}", "of",
                  isnan(counts->wall) ? "CPU time" : "wall time", "cpu",
                  range_to_json("cost", forecast.cpu_cost), "extra",
                  range_to_json("seconds", forecast.seconds), "other_kernel_time",
                  range_to_json("part", prices->of_kernel_time), "only_reads_and_writes",
                  counts->only_reads_and_writes, "seconds", "watched",
                  json_from_number(counts->watched), "user", json_from_number(counts->user),
                  "system", json_from_number(counts->system), "counting",
                  json_from_number(counts->overhead), "cannot_see",
                  forecast_blind_spots(counts, json_object_get(estimate, "mechanisms"),
                                       json_text_at(estimate, "calibration"))));
}

int estimate_and_print(json_t *options, GError **error) {
    g_autoptr(json_t) estimate = json_pack("{si sb}", "format", 1, "estimate", true);
    Prices prices;
    Counts counts;
    if (!find_prices(options, estimate, &prices, error) ||
        !count(options, estimate, &counts, error))
        return EXIT_FELL_SHORT;
    put_forecast(estimate, &counts, &prices);
    if (json_flag_at(options, "json"))
        return !console_print_json(estimate, error);
    Terminal terminal = console_terminal();
    g_autoptr(GString) out = g_string_new("");
    estimate_append(estimate, &terminal, out);
    return !console_print(out, error);
}

static int run(json_t *options, GError **error) {
    bool has_command = json_object_get(options, "command") != NULL;
    if (has_command + (json_object_get(options, "pid") != NULL) + json_flag_at(options, "system") !=
        1)
        return refuse(error, "give one of '-- COMMAND', --pid and --system");
    if (has_command && json_object_get(options, "for"))
        return refuse(error, "--for is for --pid and --system. A command is counted to its end.");
    interrupts_catch();
    return estimate_and_print(options, error);
}

static const Option options[] = {
    {"pid", 0, OPTION_COUNT, "PID",
     "Count a running process, its threads and the children that it starts", 1, G_MAXINT},
    {"system", 0, OPTION_FLAG, NULL, "Count the whole machine", 0, 0},
    {"for", 0, OPTION_DURATION, "TIME", "How long to count those (10s)", 0, 0},
    {"calibration", 0, OPTION_TEXT, "RESULT",
     "Take prices from this comparison on the same CPU and kernel, made by 'mitibench run "
     "calibration'",
     0, 0},
    JSON_OPTION,
    HELP_OPTION,
    {0},
};

const Command estimate_command = {
    .name = "estimate",
    .summary = "Forecast the cost, with no guest and no reboot",
    .usage = "[OPTION...] [-- COMMAND...]",
    .description = "Counts system calls, context switches, page faults and interrupts, and "
                   "multiplies by the price of the "
                   "mechanisms now in use. Without root it counts less, and says so. The command "
                   "runs once, and its output "
                   "goes to standard error.",
    .groups = (const OptionGroup[]){{"Options", options}, {0}},
    .examples = "  mitibench estimate -- ./my-job\n"
                "  sudo mitibench estimate --pid 1234 --for 30s\n"
                "  sudo mitibench estimate --system --calibration prices.mitibench\n",
    .takes_command = true,
    .run = run,
};
