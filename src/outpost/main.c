// The outpost: the scheduler, for a machine that has nothing of ours installed.
//   mitibench-outpost                      takes one order on its input, and answers in JSON lines
//   mitibench-outpost --journal PATH       takes PATH.job, and goes on with the journal PATH.jsonl
//   mitibench-outpost resume --after-boot  is run by the unit of a run by reboots
#include "base/codec.h"
#include "base/error.h"
#include "estimate/estimator.h"
#include "experiment/departure.h"
#include "experiment/notice.h"
#include "outpost/job.h"
#include "outpost/travel.h"
#include "outpost/turn.h"
#include "result/fold.h"
#include "switch/reboot/homeward.h"
#include "switch/reboot/journey.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static bool tell(json_t *news) {
    g_autofree char *text = json_to_line(news);
    json_decref(news);
    return line_write_text(STDOUT_FILENO, text, NULL);
}

static json_t *status(void) {
    g_autoptr(Sysroot) sysroot = sysroot_live();
    g_autoptr(Cpu) cpu = cpu_describe(sysroot);
    g_autoptr(State) state = state_here();
    return json_pack("{so so}", "cpu", codec_encode(&cpu_codec, cpu), "state",
                     codec_encode(&state_codec, state));
}

static json_t *estimate(const json_t *order, GError **error) {
    g_autoptr(EstimateRequest) request =
        codec_decode(&estimate_request_codec, json_object_get(order, "request"), error);
    g_autoptr(GPtrArray) estimates =
        request ? estimate_here(request, &(LocalSettings){.keeps_input = true}, error) : NULL;
    return estimates
               ? json_pack("{so}", "estimates", codec_encode_list(&cost_estimate_codec, estimates))
               : NULL;
}

static json_t *survey(const json_t *order, GError **error) {
    g_autoptr(Job) job = job_open(order, error);
    g_autoptr(GString) text = g_string_new("");
    bool reboots = job && text_is(job->site->method, "reboot");
    if (!job || (reboots && !departure_check(job->plan, NULL, error)))
        return NULL;
    if (!json_flag_at(job->plan->options, "dry-run"))
        notice_of_reboots(job->plan, text);
    else if (job->site->boots && !notice_of_changes(job->plan, job->site, text, error))
        return NULL;
    return json_pack("{so ss sO}", "notice", json_from_text(text->str), "on", job->site->method,
                     "config", json_object_get(job->plan->options, "config"));
}

static json_t *rebooting_from(const char *boot) {
    return json_pack("{ss}", "rebooting", text_or(boot, "?"));
}

// The controller is told before the shutdown cuts the connection. Any end but a boot leads home.
static json_t *run_by_reboots(const json_t *order, GError **error) {
    if (!travel_claim(order, error))
        return NULL;
    g_autofree char *boot = journey_boot_id();
    g_autoptr(GError) cause = NULL;
    g_autoptr(Job) job = json_flag_at(json_object_get(order, "progress"), "finished")
                             ? NULL
                             : job_open(order, &cause);
    if (job && !job_run(job, STDOUT_FILENO, false, &cause) && error_is(cause, ERROR_REBOOTING)) {
        g_clear_error(&cause);
        if (tell(rebooting_from(boot)) && interrupt_check(&cause) && journey_depart(&cause))
            exit(EXIT_SUCCESS);
    }
    if (turn_is_lost())
        return fail_null(error, "a later job of this run took over");
    tell(cause ? json_pack("{so}", "problem", json_from_text(cause->message))
               : rebooting_from(boot));
    bool rebooting = false;
    if (!homeward_go(&rebooting, error))
        return NULL;
    return rebooting ? rebooting_from(boot) : json_object();
}

static json_t *run(const json_t *order, GError **error) {
    bool reboots = text_is(json_text_at(json_object_get(order, "options"), "on"), "reboot");
    if (reboots && travel_is_under_way(order))
        return rebooting_from(json_text_at(order, "left"));
    if (!turn_take(json_text_at(order, "id"), error))
        return NULL;
    if (reboots)
        return run_by_reboots(order, error);
    g_autoptr(Job) job = job_open(order, error);
    return job && job_run(job, STDOUT_FILENO, false, error) ? json_object() : NULL;
}

static json_t *obey(const json_t *order, GError **error) {
    const char *op = json_text_at(order, "op");
    if (text_is(op, "status"))
        return status();
    if (text_is(op, "survey"))
        return survey(order, error);
    if (!text_is(op, "estimate"))
        return run(order, error);
    turn_end_on_hang_up();
    return estimate(order, error);
}

static bool serve_controller(GError **error) {

    g_autoptr(json_t) order = tell(json_pack("{sb}", "ready", true))
                                  ? json_loadfd(STDIN_FILENO, JSON_DISABLE_EOF_CHECK, NULL)
                                  : NULL;
    if (!order)
        return fail(error, "no order came");
    g_autoptr(GError) cause = NULL;
    json_t *answer = obey(order, &cause);
    if (!answer)
        answer = json_pack("{so}", "problem", json_from_text(cause ? cause->message : "it failed"));
    json_object_set_new(answer, "last", json_true());
    return tell(answer);
}

// A job that is run again goes on from the journal's last whole line.
static bool catch_up(json_t *order, FILE *journal, GError **error) {
    bool damaged = false;
    for (json_t *line; (line = journal_read_line(journal, &damaged)); json_decref(line)) {
        json_object_set(order, "progress", json_object_get(line, "progress"));
        json_object_set(order, "warnings", json_object_get(line, "warnings"));
        json_object_update(json_object_get(order, "options"), json_object_get(line, "settled"));
    }
    return ftruncate(fileno(journal), ftello(journal)) == 0 ||
           fail(error, "cannot write the journal: %s", g_strerror(errno));
}

static bool serve_journal(const char *stem, GError **error) {
    g_autofree char *order_path = g_strconcat(stem, ".job", NULL);
    g_autofree char *path = g_strconcat(stem, ".jsonl", NULL);
    g_autoptr(json_t) order = json_load_file(order_path, 0, NULL);
    FILE *journal = order ? fopen(path, "a+e") : NULL;
    if (!journal)
        return fail(error, "%s: %s", order ? path : order_path, g_strerror(errno));
    bool is_ours = flock(fileno(journal), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
                   fail(error, "%s: another job is writing it", path);
    bool caught_up = is_ours && catch_up(order, journal, error);
    g_autoptr(Job) job = caught_up ? job_open(order, error) : NULL;
    bool finished =
        job && (job->invocation->progress->finished || job_run(job, fileno(journal), true, error));
    fclose(journal);
    return finished;
}

int main(int argc, char **argv) {
    gsl_set_error_handler_off();
    interrupts_catch();
    g_autoptr(GError) error = NULL;
    if (argc == 3 && text_is(argv[1], "--journal"))
        serve_journal(argv[2], &error);
    else if (argc == 3 && text_is(argv[2], "--after-boot"))
        travel_keep_watch(&error);
    else
        serve_controller(&error);
    if (error)
        g_printerr("%s\n", error->message);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
