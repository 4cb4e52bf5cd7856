#include "cli/fleet.h"

#include "base/error.h"
#include "base/scratch.h"
#include "cli/command.h"
#include "cli/conduct.h"
#include "cli/console.h"
#include "cli/reporting.h"
#include "experiment/plan_sent.h"
#include "fleet/fleet.h"
#include "transport/ssh.h"

#include <stdio.h>

// A plan can say "detach: false".
static bool is_given(const json_t *options, const char *name) {
    return json_object_get(options, name) && !json_is_false(json_object_get(options, name));
}

bool fleet_settle_options(json_t *options, GError **error) {
    static const char *const belonging[][2] = {
        {"ssh-config", "ssh"}, {"at-once", "ssh"},      {"partition", "slurm"},
        {"nodelist", "slurm"}, {"constraint", "slurm"}, {"sbatch", "slurm"},
        {"journals", "slurm"}, {"detach", "slurm"},     {"by-feature", "slurm"}};
    for (size_t i = 0; i < G_N_ELEMENTS(belonging); i++)
        if (is_given(options, belonging[i][0]) && !is_given(options, belonging[i][1]))
            return refuse(error, "--%s is for --%s. Add that.", belonging[i][0], belonging[i][1]);
    if (json_object_get(options, "by-feature") && json_object_get(options, "config"))
        return refuse(error, "with --by-feature, the features are the configs. Leave out -c.");
    g_autofree char *usual =
        g_build_filename(g_get_user_cache_dir(), "mitibench", "journals", NULL);
    if (json_flag_at(options, "slurm"))
        json_object_update_missing_new(options,
                                       json_pack("{so}", "journals", json_from_bytes(usual)));
    static const char *const paths[] = {"ssh-config", "journals"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *path = json_to_bytes(json_object_get(options, paths[i]));
        g_autofree char *absolute =
            path && !text_is(path, "none") ? g_canonicalize_filename(path, NULL) : NULL;
        if (absolute)
            json_object_set_new(options, paths[i], json_from_bytes(absolute));
    }
    g_autofree char *journals = json_to_bytes(json_object_get(options, "journals"));
    return !journals || folder_check_trust(journals, "--journals", error);
}

static bool print_or_ask(const GString *text, const json_t *options, bool agreed, GError **error) {
    if (json_flag_at(options, "dry-run"))
        return console_print(text, error);
    fputs(text->str, stderr);
    return agreed || console_confirm(error);
}

static void append_answer(GString *out, const char *host, const json_t *answer) {
    g_autofree char *configs = json_join(json_object_get(answer, "config"), ", ");
    g_autofree char *heading =
        json_text_at(answer, "problem")
            ? g_strdup_printf("%s cannot take part: %s", host, json_text_at(answer, "problem"))
            : g_strdup_printf("%s, on %s: %s", host, json_text_at(answer, "on"), configs);
    text_wrap(out, heading, 2, 80);
    g_auto(GStrv) lines = g_strsplit(text_or(json_text_at(answer, "notice"), ""), "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_autofree char *printable = text_printable(*line);
        g_string_append_printf(out, "%s%s\n", *printable ? "  " : "", printable);
    }
}

// Each host says for itself what would happen to it. `members` are as fleet_members gives them.
static bool survey(const Plan *plan, json_t *members, json_t *sent, bool agreed, GError **error) {
    g_autoptr(GString) text = g_string_new("");
    g_autoptr(json_t) orders = json_object();
    const char *name = NULL;
    json_t *own = NULL;
    json_object_foreach (members, name, own)
        json_object_set_new(
            orders, name,
            fleet_order("survey", &(Invocation){.id = "survey", .options = own}, sent));
    bool by_ssh = !json_flag_at(plan->options, "slurm");
    g_autoptr(Ssh) ssh = by_ssh ? ssh_new(plan->options, error) : NULL;
    g_autoptr(json_t) answers = ssh ? ssh_ask_all(ssh, orders, error) : NULL;
    json_object_foreach (answers, name, own)
        append_answer(text, name, own);
    json_object_foreach (by_ssh ? NULL : members, name, own) {
        g_autofree char *configs = json_join(json_object_get(own, "config"), ", ");
        g_string_append_printf(text, "%s, one exclusive job: %s\n", name,
                               text_or(configs, "what can be switched there"));
    }
    FOR_EACH (const Workload, workload,
              json_flag_at(plan->options, "dry-run") ? plan->workloads : NULL)
        text_wrap(g_string_append(text, "Workload "), workload->id, 2, 80);
    return (answers || !by_ssh) && print_or_ask(text, plan->options, agreed, error);
}

static bool reboots(const json_t *options) {
    return text_is(json_text_at(options, "on"), "reboot");
}

static int conduct_fleet(Store *store, GPtrArray *machines, json_t *sent, bool detach,
                         const char *path, GError **error) {
    static const Observer observer = {console_progress, console_warn};
    const json_t *options = ((const Invocation *)machines->pdata[0])->options;
    Fleet fleet = {store, options, sent, machines, &observer};
    g_autoptr(GError) cause = NULL;
    bool went = json_flag_at(options, "slurm") ? fleet_run_by_slurm(&fleet, detach, &cause)
                                               : fleet_run_by_ssh(&fleet, &cause);
    console_progress_end();
    went = conduct_secure(store, &path, &cause) && went;
    if (!went && reboots(options))
        console_say(
            "A host that is between two boots puts itself back five minutes after it is up.");
    if (!went)
        return conduct_stopped(cause, path, error);
    bool fell_short = false;
    guint waiting = 0;
    FOR_EACH (const Invocation, machine, machines) {
        bool goes_on = detach && !machine->progress->finished && !machine->progress->problem;
        waiting += goes_on;
        fell_short |= !goes_on && (progress_fell_short(machine->progress) ||
                                   !machine->progress->finished || machine->progress->problem);
    }
    if (waiting > 0)
        console_say("%u job%s in the queue. Collect with: mitibench resume %s", waiting,
                    waiting == 1 ? " is" : "s are", path);
    else if (!report_after_run(store_result(store), path, error))
        return EXIT_FELL_SHORT;
    return fell_short ? EXIT_FELL_SHORT : 0;
}

static void add_machines(Store *store, const Invocation *first, json_t *members,
                         GPtrArray *machines) {
    const char *name = NULL;
    json_t *own = NULL;
    json_object_foreach (members, name, own) {
        g_autofree char *id = g_strdup_printf("%s-%u", first->id, machines->len + 1);
        Invocation *machine = result_add_invocation(
            store_result(store), &(Invocation){id, first->started, own, NULL, NULL});
        if (json_object_get(own, "by-feature") && machines->len == 0)
            warn(machine->warnings, "by-node",
                 "Each config is a group of nodes, so the node is the unit of replication. The "
                 "intervals "
                 "come from the spread across nodes, and any other difference between the groups "
                 "is in the cost.");
        store_invocation(store, machine);
        g_ptr_array_add(machines, machine);
    }
}

int fleet_begin(const Plan *plan, const Invocation *first, const char *path, GError **error) {
    const json_t *options = plan->options;
    g_autoptr(json_t) sent = plan_send_workloads(plan);
    g_autoptr(json_t) members = fleet_members(plan, first->id, error);
    bool dry = json_flag_at(options, "dry-run");
    if (!members || !ssh_check_destinations(options, error) ||
        ((dry || reboots(options)) &&
         !survey(plan, members, sent, json_flag_at(options, "yes"), error)))
        return EXIT_BAD_INPUT;
    g_autoptr(Store) store = dry ? NULL : store_open(path, error);
    if (!store)
        return dry ? 0 : EXIT_BAD_INPUT;
    Result *result = store_result(store);
    conduct_name_result(plan, result);
    g_auto(GStrv) features = json_words(json_object_get(options, "by-feature"));
    if (*features)
        result->baseline = result_text(result, *features);
    g_autoptr(GPtrArray) machines = g_ptr_array_new();
    add_machines(store, first, members, machines);
    return store_commit(store, error)
               ? conduct_fleet(store, machines, sent, json_flag_at(options, "detach"), path, error)
               : EXIT_FELL_SHORT;
}

int fleet_resume(Store *store, const Invocation *one, const json_t *options, const char *path,
                 GError **error) {
    g_autoptr(GPtrArray) machines = g_ptr_array_new();
    FOR_EACH (Invocation, machine, store_result(store)->invocations)
        if (!machine->progress->finished && json_same(json_object_get(machine->options, "fleet"),
                                                      json_object_get(one->options, "fleet")))
            g_ptr_array_add(machines, machine);
    g_autoptr(json_t) copy = json_deep_copy(one->options);
    g_autoptr(Plan) plan = plan_new(copy, error);
    if (!plan)
        return fail_within(error, "%s: ", path);
    console_say("Going on with %u machine%s of the run of %s%s", machines->len,
                text_plural(machines->len), text_or(one->started, "unknown date"),
                reboots(copy) ? ", by rebooting" : "");
    if (reboots(copy) && !json_flag_at(options, "yes") && !console_confirm(error))
        return EXIT_BAD_INPUT;
    g_autoptr(json_t) sent = plan_send_workloads(plan);
    return conduct_fleet(store, machines, sent, json_flag_at(options, "detach"), path, error);
}
