// Each workload is served by a child, while this process waits. Whichever of the two is killed,
// the other ends the trial's processes, puts SMT back and removes the scratch folder.
#include "agent/serve.h"

#include "agent/session.h"
#include "agent/share.h"
#include "base/codec.h"
#include "base/error.h"
#include "base/files.h"
#include "base/guest_layout.h"
#include "base/lines.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/warning.h"
#include "machine/cpu.h"
#include "machine/facts.h"
#include "machine/load.h"
#include "switch/smt.h"
#include "trial/cell.h"
#include "trial/reaper.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const double seconds_to_give_way = 0.0005;

typedef struct {
    LineReader *input;
    json_t *configs;
    bool in_guest;
    char *original_smt; // NULL unless a config switches it
} Agent;

static bool answer(json_t *reply, GError **error) {
    return reply && line_write(STDOUT_FILENO, reply, error);
}

static json_t *next_request(const Agent *agent) {
    return line_read(agent->input, interrupt_fd(), INFINITY, NULL);
}

static json_t *greet(Agent *agent, const json_t *request) {
    json_decref(agent->configs);
    agent->configs = json_incref(json_object_get(request, "configs"));
    for (size_t i = 0; i < json_array_size(agent->configs) && !agent->original_smt; i++)
        if (json_object_get(json_array_get(agent->configs, i), "smt"))
            agent->original_smt = smt_control();

    g_autoptr(Sysroot) sysroot = sysroot_live();
    g_autoptr(json_t) cpu = cpu_describe(sysroot);
    json_t *reply = json_pack("{sI sb}", "threads", json_integer_at(cpu, "threads"), "emulated",
                              cpu_is_emulated(sysroot));
    json_put_text(reply, "boot", sysroot_read(sysroot, "/proc/sys/kernel/random/boot_id"));
    json_put_text(reply, "cpu", json_text_at(cpu, "model"));
    json_take_text(reply, "machine", facts_machine_key(sysroot, cpu));
    json_take_text(reply, "system", cpu_short_name(json_text_at(cpu, "model")));
    if (json_flag_at(request, "describe"))
        json_object_set_new(reply, "facts", facts_describe(sysroot, cpu));
    return reply;
}

static void put_back(const Agent *agent, Scratch *scratch) {
    reaper_release_children();
    reaper_end_descendants();
    bool changed = false;
    g_autoptr(GError) error = NULL;
    if (agent->original_smt && !smt_set(agent->original_smt, &changed, &error))
        g_printerr("mitibench: SMT could not be set back to '%s': %s\n", agent->original_smt,
                   error->message);
    scratch_remove(scratch);
}

static json_t *run_trial(const Agent *agent, Session *session, const Workload *workload,
                         const json_t *request) {
    bool uses_share = agent->in_guest && !workload->built_in;
    bool warm_up = json_flag_at(request, "warm_up");
    if (uses_share && warm_up)
        share_watch();
    json_t *reply =
        session_trial(session, (size_t)json_integer_at(request, "config"),
                      json_number_at(request, "timeout_us") / 1e6,
                      json_number_at(request, "time_left_us") / 1e6, uses_share && !warm_up, NULL);
    if (uses_share && warm_up)
        share_copy_watched();
    return reply;
}

// mitibench moves to the CPU that a reply names. While it saves the sample we stay runnable, since
// the kernel would wake a sleeper on another CPU.
static bool answer_and_give_way(const Agent *agent, json_t *reply) {
    if (!reply || agent->in_guest)
        return answer(reply, NULL);
    json_object_set_new(reply, "on_cpu", json_integer(sched_getcpu()));
    bool answered = answer(reply, NULL);
    struct pollfd request = {STDIN_FILENO, POLLIN, 0};
    double end = seconds_now() + seconds_to_give_way;
    do
        sched_yield();
    while (poll(&request, 1, 0) == 0 && seconds_now() < end);
    return answered;
}

// Returns whether the workload was closed in good order.
static bool serve_trials(const Agent *agent, const Workload *workload, const char *scratch,
                         bool isolated, json_t *opened) {
    g_autoptr(Session) session =
        session_new(workload, agent->configs, scratch, agent->original_smt, isolated);
    for (json_t *reply = opened; answer_and_give_way(agent, reply);) {
        g_autoptr(json_t) request = next_request(agent);
        const char *op = json_text_at(request, "op");
        size_t config = (size_t)json_integer_at(request, "config");
        if (config >= json_array_size(agent->configs))
            return false;
        if (text_is(op, "probe"))
            reply = session_probe(session, config, NULL);
        else if (text_is(op, "trial"))
            reply = run_trial(agent, session, workload, request);
        else if (text_is(op, "finish"))
            reply = session_finish(session, NULL);
        else if (text_is(op, "install"))
            reply = session_install(session, NULL);
        else
            return text_is(op, "close");
    }
    return false;
}

static bool serve_workload(const Agent *agent, const json_t *job, GError **error) {
    g_autoptr(Workload) workload = codec_decode(&workload_codec, job, NULL);
    Scratch *scratch = scratch_new_in(
        agent->in_guest ? GUEST_SCRATCH : text_or(workload->scratch, g_get_tmp_dir()), error);
    int released[2];
    if (!scratch || pipe2(released, O_CLOEXEC) != 0)
        return false;
    double started = seconds_now();
    double foreign_before = load_foreign_seconds();
    g_autoptr(json_t) warnings = json_array();
    bool contained = !workload->folder;
    bool own_network = !workload->recipe || workload->recipe->network != NETWORK_OUTSIDE;
    pid_t child = contained ? cell_fork(own_network, scratch) : -1;
    // A guest has no network but loopback.
    bool isolated = child >= 0 || agent->in_guest;
    if (child < 0 && contained)
        warn(warnings, "uncontained",
             "Private namespaces are not allowed here (%s), so workloads share this machine's "
             "processes, IPC objects and loopback network.",
             g_strerror(errno));
    if (child < 0)
        child = fork();
    close(released[child == 0 ? 1 : 0]);
    if (child == 0) {
        // Only once the go-between has gone is our parent the one whose death matters.
        char byte = 0;
        bool adopted = read(released[0], &byte, 1) == 1;
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        reaper_adopt_orphans();
        bool closed = adopted && serve_trials(agent, workload, scratch, isolated,
                                              json_pack("{sO}", "warnings", warnings));
        put_back(agent, scratch);
        _exit(closed ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    if (child > 0 && file_write_all(released[1], "", 1))
        waitpid(child, &status, 0);
    close(released[1]);
    put_back(agent, scratch);
    if (status != 0)
        return fail(error, "the process that ran the trials ended unexpectedly");
    return answer(json_pack("{sf sf}", "elapsed", seconds_now() - started, "foreign",
                            load_foreign_seconds() - foreign_before),
                  error);
}

static bool serve_request(Agent *agent, const json_t *request, GError **error) {
    const char *op = json_text_at(request, "op");
    if (text_is(op, "hello"))
        return answer(greet(agent, request), error);
    if (text_is(op, "open"))
        return serve_workload(agent, json_object_get(request, "workload"), error);
    return fail(error, "unknown request '%s'", text_or(op, ""));
}

bool serve(bool in_guest, GError **error) {
    interrupts_catch();
    reaper_adopt_orphans();
    g_autoptr(LineReader) input = line_reader_new(STDIN_FILENO);
    Agent agent = {.input = input, .in_guest = in_guest};
    bool served = true;
    for (json_t *request; served && (request = next_request(&agent)); json_decref(request))
        served = serve_request(&agent, request, error);
    json_decref(agent.configs);
    g_free(agent.original_smt);
    return served;
}
