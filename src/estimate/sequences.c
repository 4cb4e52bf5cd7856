#include "estimate/sequences.h"

#include "base/text.h"
#include "estimate/calibration.h"
#include "experiment/agent_executor.h"
#include "experiment/experiment.h"
#include "machine/mechanism.h"

#include <math.h>

enum {
    CALLS = 1 << EVENT_CALL,
    SWITCHES = 1 << EVENT_SWITCH,
    TRAPS = 1 << EVENT_FAULT | 1 << EVENT_INTERRUPT,
    CROSSINGS = CALLS | TRAPS,
    // Paid an unknown number of times in each crossing, and at least once.
    THROUGHOUT = 1 << EVENT_KINDS,
};
enum { ROUNDS = 7 };

typedef struct {
    const char *mechanism;
    int paid_on;
    const char *per;
    // Instruction workloads: the sequence, and the same without the mitigation.
    const char *timed, *less;
} Sequence;

// clang-format off
static const Sequence sequences[] = {
    {"pti",              CROSSINGS,              "kernel entry",           NULL,               NULL},
    {"ibrs",             CROSSINGS,              "kernel entry",           NULL,               NULL},
    {"verw",             CROSSINGS,              "return to user space",   "verw",             NULL},
    {"entry-ibpb",       CROSSINGS,              "kernel entry",           "ibpb",             "ibpb-reference"},
    {"bhb-clear",        CALLS,                  "system call",            "bhb-clear",        NULL},
    {"swapgs-fence",     TRAPS,                  "interrupt or exception", "lfence",           NULL},
    {"rsb-fill",         SWITCHES,               "context switch",         "rsb-fill",         NULL},
    {"ibpb",             SWITCHES,               "context switch",         "ibpb",             "ibpb-reference"},
    {"bp-hardening",     SWITCHES,               "context switch",         NULL,               NULL},
    {"retpoline",        CROSSINGS | THROUGHOUT, "indirect branch",        "retpoline",        "indirect-call"},
    {"retpoline-lfence", CROSSINGS | THROUGHOUT, "indirect branch",        "retpoline-lfence", "indirect-call"},
    {"safe-ret",         CROSSINGS | THROUGHOUT, "return",                 "safe-ret",         "return"},
    {"untrained-ret",    CROSSINGS | THROUGHOUT, "return",                 "return-thunk",     "return"},
    {"its-thunks",       THROUGHOUT,             "return",                 "return-thunk",     "return"},
    {"call-depth",       THROUGHOUT,             "16 levels of calls",     "call-depth",       NULL},
    {"eibrs",            THROUGHOUT,             "indirect branch",        NULL,               NULL},
    {"bhi-dis",          THROUGHOUT,             "indirect branch",        NULL,               NULL},
    {"gds-microcode",    0,                      "gather of 8 values",     "gather",           "scalar-loads"},
    {"srbds-microcode",  0,                      "RDRAND, in all",         "rdrand",           NULL},
};
// clang-format on

static const Sequence *sequence_of(const char *mechanism) {
    for (size_t i = 0; i < G_N_ELEMENTS(sequences); i++)
        if (text_is(sequences[i].mechanism, mechanism))
            return &sequences[i];
    return NULL;
}

static Result *time_workloads(const json_t *in_use, GError **error) {
    json_t *names = json_pack("[sss]", "syscall/null", "memory/fault", "switch/process-same-cpu");
    for (size_t i = 0; i < G_N_ELEMENTS(sequences); i++) {
        const char *const timed[] = {sequences[i].timed, sequences[i].less};
        for (int side = 0; side < 2 && timed[side] && json_has_text(in_use, sequences[i].mechanism);
             side++)
            json_array_append_new(names, json_sprintf("instruction/%s", timed[side]));
    }
    g_autoptr(json_t) options =
        json_pack("{so s[s] si}", "workloads", names, "config", "now:", "rounds", ROUNDS);
    g_autoptr(Plan) plan = plan_new(options, error);
    if (!plan)
        return NULL;
    g_autoptr(Site) site = host_site_new(options);
    g_autoptr(Executor) executor = agent_executor_new(site, plan->configs);
    g_autoptr(Result) result = result_new();
    Invocation *invocation = result_add_invocation(result, &(Invocation){.id = "prices"});
    return experiment_run(plan, executor, result, NULL, invocation, NULL, error)
               ? g_steal_pointer(&result)
               : NULL;
}

static double timing(const Result *result, const char *family, const char *name) {
    g_autofree char *id = g_strjoin("/", family, name, NULL);
    return calibration_timing(result, result->runs->pdata[0], id).mean;
}

// Returns its price, which is NaN where it cannot be timed.
static double add_sequence(const Sequence *sequence, const Result *timings, Prices *prices) {
    double price = sequence->timed ? timing(timings, "instruction", sequence->timed) : NAN;
    price -= sequence->less ? timing(timings, "instruction", sequence->less) : 0;
    price = price < 0 ? 0 : price;
    for (int event = 0; event < EVENT_KINDS; event++) {
        if (!(sequence->paid_on & (1 << event | THROUGHOUT)))
            continue;
        Range *range = &prices->of[event];
        range->high = prices->whole[event];
        if (sequence->paid_on & 1 << event)
            range->low = fmin(range->low + fmax(price, 0), range->high);
    }
    if (sequence->paid_on & THROUGHOUT)
        prices->of_kernel_time.high = 1;
    return price;
}

bool sequences_prices(const json_t *in_use, Prices *prices, json_t *each, GError **error) {
    g_autoptr(Result) timings = time_workloads(in_use, error);
    if (!timings)
        return false;
    double null = timing(timings, "syscall", "null");
    if (isnan(null))
        return fail(error,
                    "a system call could not be timed; 'mitibench run syscall/null' shows why");
    const Range unknown = {0, NAN, 0};
    *prices =
        (Prices){.of = {unknown, unknown, unknown, unknown},
                 .whole = {[EVENT_CALL] = null,
                           [EVENT_FAULT] = fmax(timing(timings, "memory", "fault"), null),
                           [EVENT_INTERRUPT] = null,
                           [EVENT_SWITCH] = fmax(
                               timing(timings, "switch", "process-same-cpu") / 2 - 2 * null, null)},
                 .of_kernel_time = unknown,
                 .most = 1};
    for (size_t i = 0; i < json_array_size(in_use); i++) {
        const char *name = json_text_in(in_use, i);
        const Sequence *sequence = sequence_of(name);
        double price = sequence ? add_sequence(sequence, timings, prices) : NAN;
        double bound = NAN;
        if (sequence && isnan(price) &&
            (sequence->paid_on == CROSSINGS || sequence->paid_on == SWITCHES))
            bound = prices->whole[sequence->paid_on == SWITCHES ? EVENT_SWITCH : EVENT_CALL];
        json_array_append_new(each, json_pack("{ss ss? so so}", "mechanism", name, "per",
                                              sequence ? sequence->per : NULL, "seconds",
                                              json_from_number(price), "at_most",
                                              json_from_number(bound)));
    }
    return true;
}
