#include "agent/session.h"

#include "agent/setup.h"
#include "agent/share.h"
#include "base/files.h"
#include "base/guest_layout.h"
#include "base/list.h"
#include "base/process.h"
#include "base/warning.h"
#include "machine/state.h"
#include "switch/smt.h"
#include "workload/output.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77, MAX_LOG_BYTES = 64 * 1024 };

// The machine's part of the state takes longer to read than a short trial takes to run, so it is
// read again only when we change it, or when it is this many seconds old.
static const double state_lifetime = 0.25;

struct Session {
    Workload *workload;
    GPtrArray *patterns; // per metric; NULL for wall time
    GPtrArray *setups;   // per config
    const char *smt;
    json_t *machine;
    double machine_read_at;
};

static void free_pattern(GRegex *pattern) {
    if (pattern)
        g_regex_unref(pattern);
}

Session *session_new(const json_t *job, json_t *configs, const char *scratch, const char *smt) {
    Session *session = g_new(Session, 1);
    *session = (Session){workload_from_job(job),
                         list_owning(free_pattern),
                         list_owning(setup_free),
                         smt,
                         NULL,
                         -INFINITY};
    FOR_EACH (const Metric, metric, session->workload->metrics)
        g_ptr_array_add(session->patterns,
                        metric->pattern ? output_pattern_compile(metric->pattern, NULL) : NULL);
    for (size_t i = 0; i < json_array_size(configs); i++)
        g_ptr_array_add(session->setups,
                        setup_new(session->workload, json_array_get(configs, i), scratch));
    return session;
}

void session_free(Session *session) {
    workload_free(session->workload);
    g_ptr_array_unref(session->patterns);
    g_ptr_array_unref(session->setups);
    json_decref(session->machine);
    g_free(session);
}

// Returns what kept SMT from being switched, if anything did.
static char *ready_machine(Session *session, const Setup *setup) {
    const json_t *asked = json_object_get(setup->settings, "smt");
    const char *wanted = session->smt;
    if (asked)
        wanted = json_is_true(asked) ? "on" : "off";
    bool changed = false;
    g_autoptr(GError) error = NULL;
    if (wanted)
        smt_set(wanted, &changed, &error);
    if (changed || seconds_now() - session->machine_read_at > state_lifetime) {
        g_autoptr(Sysroot) sysroot = sysroot_live();
        json_t *machine = state_of_machine(sysroot);
        if (json_equal(machine, session->machine)) {
            json_decref(machine);
        } else {
            json_decref(session->machine);
            session->machine = machine;
        }
        session->machine_read_at = seconds_now();
    }
    return error ? g_strdup(error->message) : NULL;
}

static void put_failure(json_t *reply, Status status, const char *reason, const GString *output) {
    json_put_text(reply, "status", status_name(status));
    json_put_text(reply, "reason", reason);
    size_t kept = output ? MIN(output->len, MAX_LOG_BYTES) : 0;
    if (kept > 0)
        json_take_text(reply, "log",
                       g_utf8_make_valid(output->str + output->len - kept, (gssize)kept));
}

// The state is sent only when it is not the one that was last sent for this config.
static json_t *reply_with_state(Session *session, Setup *setup, const Ending *ending,
                                const char *smt_problem) {
    json_t *reply = json_pack("{ss}", "status", "ok");
    if (setup_update_state(setup, session->machine, ending->switches))
        json_object_set(reply, "state", setup->state);
    g_autofree char *shortfall = setup_shortfall(setup, smt_problem);
    if (shortfall) {
        put_failure(reply, STATUS_SKIPPED, shortfall, NULL);
        json_object_set_new(reply, "not_applied", json_true());
    }
    return reply;
}

json_t *session_probe(Session *session, size_t config, GError **error) {
    Setup *setup = session->setups->pdata[config];
    g_autofree char *smt_problem = ready_machine(session, setup);
    Launch request = setup->launch;
    request.arguments = NULL;
    g_auto(Ending) ending = {0};
    if (!launch(&request, &ending, error))
        return NULL;
    json_t *reply = reply_with_state(session, setup, &ending, smt_problem);
    json_put_text(reply, "note", setup_note(setup));
    return reply;
}

static void put_readings(json_t *reply, const Session *session, const Ending *ending) {
    g_autoptr(json_t) readings = json_array();
    for (guint i = 0; i < session->patterns->len; i++) {
        const Metric *metric = session->workload->metrics->pdata[i];
        const GRegex *pattern = session->patterns->pdata[i];
        Reading reading = {ending->usage.of[USAGE_WALL], {"s"}};
        g_autoptr(GError) error = NULL;
        if (metric->pattern && !output_read(pattern, metric->unit, ending->output->str,
                                            ending->output->len, &reading, &error)) {
            put_failure(reply, STATUS_FAILED, error->message, ending->output);
            return;
        }
        json_array_append_new(readings, json_pack("[oo]", json_from_number(reading.value),
                                                  json_from_text(reading.unit.text)));
    }
    json_object_set(reply, "readings", readings);
}

static bool run_prepare(const Session *session, Launch request, Ending *ending, GError **error) {
    request.arguments = (char *const *)ARGUMENTS("/bin/sh", "-c", session->workload->prepare);
    if (!launch(&request, ending, error))
        return false;
    if (ending->status != STATUS_OK) {
        g_autofree char *cause = ending->reason;
        ending->reason = g_strconcat("preparing the trial failed: ", cause, NULL);
    }
    return true;
}

json_t *session_trial(Session *session, size_t config, double timeout, double time_left,
                      bool mind_share, GError **error) {
    Setup *setup = session->setups->pdata[config];
    g_autofree char *smt_problem = ready_machine(session, setup);
    Launch request = setup->launch;
    request.timeout = timeout;
    g_auto(Ending) ending = {0};
    double started = seconds_now();
    if (session->workload->prepare && !run_prepare(session, request, &ending, error))
        return NULL;
    long answers = mind_share ? share_answers() : 0;
    if (ending.status == STATUS_OK) {
        ending_clear(&ending);
        request.timeout = fmin(timeout, time_left - (seconds_now() - started));
        if (!launch(&request, &ending, error))
            return NULL;
    }

    json_t *reply = reply_with_state(session, setup, &ending, smt_problem);
    json_object_set_new(reply, "usage", usage_to_json(&ending.usage));
    if (mind_share && ending.status == STATUS_OK && share_answers() > answers)
        warn(json_member(reply, "warnings", json_array), "share",
             "Timed trials of %s still read the host's files, so their times include the share's. "
             "Listing a folder of the host's does that, as does a file that the warm-up did not "
             "open. With --prepare, copy what they need to " GUEST_SCRATCH " and work there.",
             session->workload->id);
    if (session->workload->built_in && ending.exit_code == EXIT_SKIPPED)
        put_failure(reply, STATUS_SKIPPED, g_strstrip(ending.output->str), NULL);
    else if (ending.status != STATUS_OK)
        put_failure(reply, ending.status, ending.reason, ending.output);
    else if (!json_flag_at(reply, "not_applied"))
        put_readings(reply, session, &ending);
    return reply;
}
