#include "experiment/agent_executor.h"

#include "base/codec.h"
#include "base/cpus.h"
#include "base/error.h"
#include "base/warning.h"
#include "experiment/load_watch.h"
#include "machine/load.h"
#include "workload/sensor_metrics.h"

#include <math.h>
#include <time.h>

enum { ANY_CPU = -1 };

typedef struct {
    Executor executor;
    Site *site;
    const GPtrArray *configs;
    Link *link;
    const Workload *workload;
    json_t *states[MAX_CONFIGS];   // the agent sends one only when it changes
    char *shortfalls[MAX_CONFIGS]; // the site's judgement of that state
    double own_seconds_at_open;
    int cpu;
    CpuSet own_cpus; // while we are not confined to that one
    LoadWatch agent_load;
    double entered_at, host_foreign_at_entry;
} AgentExecutor;

static AgentExecutor *of(Executor *executor) {
    return (AgentExecutor *)executor;
}

static bool owes_sync(const Executor *executor) {
    return executor->ledger && !ledger_is_synced(executor->ledger);
}

// We and a local agent take turns, so one CPU serves both: waking another would cost more than
// saving a sample. It also keeps us off the CPUs that the agent keeps off.
static void follow_agent(AgentExecutor *self, const json_t *reply) {
    const json_t *told = json_object_get(reply, "on_cpu");
    int cpu = told ? (int)json_integer_value(told) : ANY_CPU;
    if (cpu == self->cpu)
        return;
    CpuSet cpus = told ? cpus_only(cpu) : self->own_cpus;
    cpus_confine(0, &cpus);
    self->cpu = cpu;
}

static json_t *ask(AgentExecutor *self, json_t *request, double timeout, GError **error) {
    double deadline = seconds_now() + timeout + self->site->patience;
    bool sent = link_send(self->link, request, error);
    // A failure to sync is no fault of the agent's, and the next commit reports it.
    if (sent && owes_sync(&self->executor) && !link_has_news(self->link, LEDGER_PATIENCE))
        ledger_sync(self->executor.ledger, NULL);
    json_t *reply = sent ? link_receive(self->link, deadline, error) : NULL;
    if (!reply && error && error_is(*error, ERROR_FAILED))
        g_prefix_error(error, text_is(self->site->method, "guest") ? "the guest crashed or hung: "
                                                                   : "the agent was lost: ");
    follow_agent(self, reply);
    warn_all(self->executor.warnings, json_object_get(reply, "warnings"));
    return reply;
}

static bool enter(Executor *executor, const Config *boot, GError **error) {
    AgentExecutor *self = of(executor);
    Site *site = self->site;
    self->entered_at = seconds_now();
    self->host_foreign_at_entry = load_foreign_seconds();
    if (site->boots && owes_sync(executor))
        ledger_sync(executor->ledger, NULL);
    self->link = site->connect(site, boot, executor->time_left, error);
    g_autoptr(json_t) greeting = NULL;
    if (self->link) {
        json_t *settings = json_array();
        FOR_EACH (const Config, config, self->configs)
            json_array_append(settings, config->settings);
        greeting = ask(self,
                       json_pack("{ss so sb}", "op", "hello", "configs", settings, "describe",
                                 !json_object_get(site->identity, "facts")),
                       0, error);
    }
    // A boot that failed is filed under the site's identity alone.
    json_object_clear(executor->place);
    json_object_update(executor->place, greeting);
    json_object_update(executor->place, site->identity);
    json_object_set(json_object_get(executor->place, "facts"), "cpu",
                    json_object_get(greeting, "cpu"));
    executor->emulated |= json_flag_at(executor->place, "emulated");
    return greeting != NULL;
}

static double own_cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool open_workload(Executor *executor, const Workload *workload, GError **error) {
    AgentExecutor *self = of(executor);
    self->workload = workload;
    self->own_seconds_at_open = own_cpu_seconds();
    g_autoptr(json_t) reply =
        ask(self,
            json_pack("{ss so}", "op", "open", "workload", codec_encode(&workload_codec, workload)),
            0, error);
    return reply != NULL;
}

static void read_outcome(AgentExecutor *self, guint config, const json_t *reply, Outcome *outcome) {
    json_t *state = json_object_get(reply, "state");
    if (state) {
        json_decref(self->states[config]);
        self->states[config] = json_incref(state);
        g_free(self->shortfalls[config]);
        self->shortfalls[config] = self->site->verify(self->site, self->configs->pdata[config],
                                                      state, self->executor.warnings);
    }
    *outcome = (Outcome){
        .status = status_from_name(json_text_at(reply, "status")),
        .not_applied = json_flag_at(reply, "not_applied"),
        .state = json_incref(self->states[config]),
        .reason = g_strdup(json_text_at(reply, "reason")),
        .log = g_strdup(json_text_at(reply, "log")),
        .usage = usage_from_reply(json_object_get(reply, "usage")),
        .version = g_strdup(json_text_at(reply, "version")),
        .details = json_incref(json_object_get(reply, "details")),
    };
    if (self->shortfalls[config]) {
        outcome->not_applied = true;
        outcome_fail(outcome, STATUS_SKIPPED, g_strdup(self->shortfalls[config]));
    }
}

static bool probe(Executor *executor, guint config, Outcome *outcome, GError **error) {
    g_autoptr(json_t) reply =
        ask(of(executor), json_pack("{ss si}", "op", "probe", "config", config), 0, error);
    if (!reply)
        return false;
    read_outcome(of(executor), config, reply, outcome);
    const Config *probed = of(executor)->configs->pdata[config];
    if (json_text_at(reply, "note"))
        warn(executor->warnings, "switch", "%s: %s.", probed->name, json_text_at(reply, "note"));
    return true;
}

static double longest_trial(const Workload *workload, double timeout) {
    // Set-up, build and version; prepare, the server's start and its last check, command and check.
    if (workload->recipe)
        return 3 * fmax(timeout, workload->timeout) + 5 * timeout;
    return workload->prepare ? 2 * timeout : timeout;
}

// Whole numbers are several times quicker to write and read.
static json_int_t microseconds(double seconds) {
    return llround(ceil(seconds * 1e6));
}

// Below a hundredth there is only the kernel's background work, which does not repeat.
static double count_for_each(double count, const json_t *reply) {
    return round(count / fmax(json_number_at(reply, "operations"), 1) * 100) / 100;
}

static bool trial(Executor *executor, guint config, double timeout, bool warm_up, Outcome *outcome,
                  GError **error) {
    AgentExecutor *self = of(executor);
    g_autoptr(json_t) reply = ask(self,
                                  json_pack("{ss si sI so* so*}", "op", "trial", "config", config,
                                            "timeout_us", microseconds(timeout), "time_left_us",
                                            isfinite(executor->time_left)
                                                ? json_integer(microseconds(executor->time_left))
                                                : NULL,
                                            "warm_up", warm_up ? json_true() : NULL),
                                  longest_trial(self->workload, timeout), error);
    if (!reply)
        return false;
    read_outcome(self, config, reply, outcome);
    for (guint i = 0; outcome->status == STATUS_OK && i < self->workload->metrics->len; i++) {
        const json_t *sent = json_array_get(json_object_get(reply, "readings"), i);
        Reading *reading = &outcome->readings[i];
        *reading = (Reading){
            json_number_in(sent, 0), {""}, json_number_in(sent, 2), json_number_in(sent, 3), {""}};
        g_strlcpy(reading->context.text, text_or(json_text_in(sent, 4), ""),
                  sizeof reading->context.text);
        g_strlcpy(reading->unit.text, text_or(json_text_in(sent, 1), ""),
                  sizeof reading->unit.text);
        CountKind kind = metric_count_kind(self->workload->metrics->pdata[i]);
        if (kind < COUNT_KINDS)
            reading->value = count_for_each(self->site->count(self->site, kind), reply);
        if (isnan(reading->value) && !((const Metric *)self->workload->metrics->pdata[i])->optional)
            outcome_fail(outcome, STATUS_FAILED, g_strdup("it gave no finite number"));
    }
    return true;
}

static bool close_workload(Executor *executor, GError **error) {
    AgentExecutor *self = of(executor);
    g_autoptr(json_t) finished =
        workload_profile(self->workload)
            ? ask(self, json_pack("{ss}", "op", "finish"), self->workload->timeout, error)
            : json_object();
    g_autoptr(json_t) reply =
        finished ? ask(self, json_pack("{ss}", "op", "close"), 0, error) : NULL;
    if (!reply)
        return false;
    double own_seconds = own_cpu_seconds() - self->own_seconds_at_open;
    load_watch_add(&self->agent_load, json_number_at(reply, "elapsed"),
                   json_number_at(reply, "foreign") - own_seconds);
    return true;
}

static void leave(Executor *executor) {
    AgentExecutor *self = of(executor);
    follow_agent(self, NULL);
    if (!self->link)
        return;
    self->site->disconnect(self->site, g_steal_pointer(&self->link));
    for (guint i = 0; i < self->configs->len; i++) {
        g_clear_pointer(&self->states[i], json_decref);
        g_clear_pointer(&self->shortfalls[i], g_free);
    }
    if (!text_is(executor->method, "guest")) {
        load_watch_judge(&self->agent_load, json_number_at(executor->place, "threads"),
                         executor->warnings);
        return;
    }
    // A guest's rivals are on the host. QEMU has been collected, so its time counts as ours.
    LoadWatch host = {seconds_now() - self->entered_at,
                      load_foreign_seconds() - self->host_foreign_at_entry, 1};
    load_watch_judge(&host, g_get_num_processors(), executor->warnings);
}

static char *last_words(Executor *executor) {
    Site *site = of(executor)->site;
    return site->last_words ? site->last_words(site) : NULL;
}

static double now(Executor *executor) {
    (void)executor;
    return seconds_now();
}

Executor *agent_executor_new(Site *site, const GPtrArray *configs) {
    AgentExecutor *self = g_new(AgentExecutor, 1);
    *self = (AgentExecutor){
        .executor = {.method = site->method,
                     .boots = site->boots,
                     .emulated = site->emulated,
                     .place = site->identity ? json_copy(site->identity) : json_object(),
                     .warnings = json_array(),
                     .enter = enter,
                     .open = open_workload,
                     .probe = probe,
                     .trial = trial,
                     .close = close_workload,
                     .leave = leave,
                     .last_words = last_words,
                     .now = now,
                     .time_left = INFINITY},
        .site = site,
        .configs = configs,
        .cpu = ANY_CPU,
        .own_cpus = cpus_allowed(),
    };
    return &self->executor;
}

void agent_executor_free(Executor *executor) {
    leave(executor);
    json_decref(executor->place);
    json_decref(executor->warnings);
    g_free(executor);
}
