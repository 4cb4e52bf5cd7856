#include "agent/setup.h"

#include "agent/environment.h"
#include "agent/script.h"
#include "base/files.h"
#include "base/process.h"
#include "machine/state.h"
#include "workload/room.h"

#include <signal.h>
#include <unistd.h>

enum { PROBE_TIMEOUT = 60, NOBODY = 65534 };

static SwitchRequest request_in(const json_t *settings, const char *key) {
    const json_t *asked = json_object_get(settings, key);
    if (!asked)
        return SWITCH_AS_IS;
    return json_is_true(asked) ? SWITCH_ON : SWITCH_OFF;
}

void setup_put(Setup *setup, const char *name, const char *value) {
    setup->environment = g_environ_setenv(setup->environment, name, value, true);
    setup->launch.environment = setup->environment;
}

static void put_variables(Setup *setup) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(setup->settings, "env"), name, value) {
        if (text_is(g_environ_getenv(setup->environment, name), json_string_value(value)))
            continue;
        setup_put(setup, name, json_string_value(value));
        json_object_set(setup->env, name, value);
    }
}

static void put_recipe_settings(Setup *setup) {
    const Recipe *recipe = setup->workload->recipe;
    const json_t *flags = json_object_get(setup->settings, "cflags");
    if (recipe->build) {
        setup->build = flags ? json_join(flags, " ") : NULL;
        const char *usual = recipe->cflags;
        g_autofree char *all = g_strjoin(" ", usual ? usual : "-O2", setup->build, NULL);
        setup_put(setup, "CFLAGS", all);
        setup_put(setup, "CXXFLAGS", all);
    }
    const json_t *prefs = json_object_get(setup->settings, "pref");
    if (recipe->firefox) {
        setup->prefs = prefs ? json_join(prefs, ", ") : NULL;
        g_autofree char *lines = json_join(prefs, "\n");
        setup_put(setup, "PREFS", lines);
    }
}

static GStrv make_arguments(Setup *setup, const Workload *workload) {
    if (workload->recipe)
        return script_arguments(text_or(workload->recipe->command, "false"));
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

uid_t setup_user(const Workload *workload) {
    return geteuid() == 0 && workload->recipe && workload->recipe->unprivileged ? NOBODY : 0;
}

Setup *setup_new(const Workload *workload, const json_t *settings, const char *scratch) {
    Setup *setup = g_new(Setup, 1);
    *setup = (Setup){.settings = settings,
                     .workload = workload,
                     .environment = environment_for(workload, scratch),
                     .env = json_object(),
                     .details = json_object()};
    setup->launch = (Launch){
        .environment = setup->environment,
        .folder = workload->folder ? workload->folder : room_of_work(workload->recipe, scratch),
        .ssbd = request_in(settings, "ssbd"),
        .stibp = request_in(settings, "stibp"),
        .timeout = PROBE_TIMEOUT,
        .hangup_fd = STDOUT_FILENO,
        .stop_signal = workload->recipe ? SIGTERM : 0,
        .user = setup_user(workload),
        .group = setup_user(workload),
    };
    if (workload->recipe)
        put_recipe_settings(setup);
    put_variables(setup);
    setup->launch.arguments = make_arguments(setup, workload);
    return setup;
}

void setup_free(Setup *setup) {
    g_strfreev((GStrv)setup->launch.arguments);
    g_strfreev(setup->environment);
    g_free(setup->prefs);
    g_free(setup->version);
    json_decref(setup->details);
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
    json_put_text(setup->state, "prefs", setup->prefs);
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
    if (json_flag_at(setup->settings, "hardened") &&
        !(setup->workload->built_in && text_or(setup->build, NULL)))
        return g_strdup(
            setup->workload->built_in
                ? "the compiler that built mitibench has no hardening flags for this CPU"
                : "only built-in workloads have a hardened build; use cflags if this one has a "
                  "build step, or else build it both ways and let an env setting choose");
    if (json_object_get(setup->settings, "cflags") &&
        !(setup->workload->recipe && setup->workload->recipe->build))
        return g_strdup("this workload has no build step for cflags to change");
    if (json_object_get(setup->settings, "pref") && !setup->prefs)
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
    return json_flag_at(setup->settings, "stibp") ? state_stibp_note(setup->state) : NULL;
}
