#include "agent/setup.h"

#include "base/files.h"
#include "base/process.h"
#include "machine/state.h"

#include <unistd.h>

enum { PROBE_TIMEOUT = 60 };

static SwitchRequest request_in(const json_t *settings, const char *key) {
    const json_t *asked = json_object_get(settings, key);
    if (!asked)
        return SWITCH_AS_IS;
    return json_is_true(asked) ? SWITCH_ON : SWITCH_OFF;
}

static GStrv make_environment(Setup *setup) {
    GStrv environment = g_get_environ();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(setup->settings, "env"), name, value) {
        if (text_is(g_environ_getenv(environment, name), json_string_value(value)))
            continue;
        environment = g_environ_setenv(environment, name, json_string_value(value), true);
        json_object_set(setup->env, name, value);
    }
    return environment;
}

static GStrv make_arguments(Setup *setup, const Workload *workload) {
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    if (workload->built_in) {
        bool hardened = json_flag_at(setup->settings, "hardened");
        g_autofree char *worker = path_of_worker(hardened);
        g_strv_builder_add(arguments, worker);
        g_auto(Ending) answer = {0};
        Launch question = setup->launch;
        question.arguments = (char *const *)ARGUMENTS(worker, "--build");
        if (hardened && launch(&question, &answer, NULL) && answer.status == STATUS_OK)
            setup->build = g_strstrip(g_strdup(answer.output->str));
    }
    g_strv_builder_addv(arguments, (const char **)workload->command);
    return g_strv_builder_end(arguments);
}

Setup *setup_new(const Workload *workload, const json_t *settings, const char *scratch) {
    Setup *setup = g_new(Setup, 1);
    *setup = (Setup){.settings = settings, .env = json_object(), .built_in = workload->built_in};
    setup->launch = (Launch){
        .environment = make_environment(setup),
        .folder = workload->folder ? workload->folder : scratch,
        .ssbd = request_in(settings, "ssbd"),
        .stibp = request_in(settings, "stibp"),
        .timeout = PROBE_TIMEOUT,
        .hangup_fd = STDOUT_FILENO,
    };
    setup->launch.arguments = make_arguments(setup, workload);
    return setup;
}

void setup_free(Setup *setup) {
    g_strfreev((GStrv)setup->launch.arguments);
    g_strfreev((GStrv)setup->launch.environment);
    g_free(setup->build);
    json_decref(setup->env);
    json_decref(setup->state);
    json_decref(setup->machine);
    g_free(setup);
}

bool setup_update_state(Setup *setup, json_t *machine, Speculation switches) {
    if (machine == setup->machine && switches.ssbd == setup->switches.ssbd &&
        switches.stibp == setup->switches.stibp)
        return false;
    json_decref(setup->machine);
    setup->machine = json_incref(machine);
    setup->switches = switches;

    g_autoptr(json_t) before = setup->state;
    setup->state = state_of_process(machine, switches);
    json_put_text(setup->state, "build", setup->build);
    if (json_object_size(setup->env) > 0)
        json_object_set(setup->state, "env", setup->env);
    return !json_equal(before, setup->state);
}

static SpeculationMode mode_of(const Setup *setup, const char *which) {
    return speculation_from_name(json_text_at(setup->state, which));
}

static char *switch_shortfall(const Setup *setup, const char *which) {
    const json_t *asked = json_object_get(setup->settings, which);
    SpeculationMode mode = mode_of(setup, which);
    if (!asked || json_is_true(asked) == speculation_is_on(mode))
        return NULL;
    return g_strdup_printf("%s cannot be switched %s: %s", which,
                           json_is_true(asked) ? "on" : "off",
                           text_or(speculation_obstacle(which, mode), "the kernel refused"));
}

char *setup_shortfall(const Setup *setup, const char *smt_problem) {
    const json_t *smt = json_object_get(setup->settings, "smt");
    if (smt &&
        (smt_problem || json_is_true(smt) != text_is(json_text_at(setup->state, "smt"), "on")))
        return g_strdup_printf("smt cannot be switched %s: %s", json_is_true(smt) ? "on" : "off",
                               text_or(smt_problem, "no core has a second thread online"));
    if (json_flag_at(setup->settings, "hardened") && !text_or(setup->build, NULL))
        return g_strdup(
            setup->built_in
                ? "the compiler that built mitibench has no hardening flags for this CPU"
                : "mitibench cannot rebuild this workload; build it both ways yourself and let an "
                  "env setting choose");
    if (json_object_get(setup->settings, "cflags"))
        return g_strdup("this workload has no build step for cflags to change");
    if (json_object_get(setup->settings, "pref"))
        return g_strdup("this workload runs no Firefox for pref to change");
    char *shortfall = switch_shortfall(setup, "ssbd");
    return shortfall ? shortfall : switch_shortfall(setup, "stibp");
}

const char *setup_note(const Setup *setup) {
    static const char *const switches[] = {"ssbd", "stibp"};
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        if (json_flag_at(setup->settings, switches[i]) &&
            mode_of(setup, switches[i]) > SPECULATION_ON)
            return speculation_obstacle(switches[i], mode_of(setup, switches[i]));
    if (json_flag_at(setup->settings, "stibp") && mode_of(setup, "stibp") == SPECULATION_ON &&
        !json_has_text(json_object_get(setup->state, "mechanisms"), "stibp"))
        return "STIBP is not used without SMT or with eIBRS, so this switch only adds IBPB here";
    return NULL;
}
