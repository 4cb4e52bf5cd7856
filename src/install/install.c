#include "install/install.h"

#include "base/error.h"
#include "transport/link.h"
#include "workload/inputs.h"
#include "workload/room.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

static double number_or_zero(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

void install_estimate(const Workload *workload, const json_t *options, json_t *counted,
                      InstallCost *cost) {
    const char *folder = json_text_at(workload->recipe, "inputs");
    g_autofree char *noted = folder ? inputs_noted_checksum(folder) : NULL;
    if (!folder || noted || json_has_text(counted, folder))
        return;
    json_add_text_once(counted, folder);
    install_estimate(&(Workload){.recipe = json_object_get(workload->recipe, "extends")}, options,
                     counted, cost);
    cost->disk_bytes += number_or_zero(workload->recipe, "install-disk");
    cost->seconds += number_or_zero(workload->recipe, "install-takes");
    const char *name = NULL;
    json_t *source = NULL;
    json_object_foreach (json_object_get(workload->recipe, "sources"), name, source) {
        g_autofree char *path = inputs_download_path(options, source);
        double bytes = g_file_test(path, G_FILE_TEST_EXISTS) ? 0 : number_or_zero(source, "size");
        cost->download_bytes += bytes;
        cost->disk_bytes += bytes;
    }
}

static bool make_folder(const char *folder, GError **error) {
    return g_mkdir_with_parents(folder, 0755) == 0 ||
           fail(error, "cannot make %s: %s. Set XDG_CACHE_HOME to a folder that you can write in.",
                folder, g_strerror(errno));
}

static bool gather_sources(const json_t *recipe, const json_t *options, Progress *progress,
                           GError **error) {
    const char *name = NULL;
    json_t *source = NULL;
    json_object_foreach (json_object_get(recipe, "sources"), name, source) {
        g_autofree char *cached = inputs_download_path(options, source);
        g_autofree char *downloads = g_path_get_dirname(cached);
        g_autofree char *path = g_build_filename(json_text_at(recipe, "inputs"), name, NULL);
        bool optional = json_flag_at(source, "optional");
        if (!make_folder(downloads, error))
            return false;
        bool there = download(name, source, cached, progress, optional ? NULL : error);
        // A copy, because a script may change it.
        if (there ? !program_run(ARGUMENTS("cp", "--reflink=auto", "--", cached, path), NULL, error)
                  : !optional)
            return false;
    }
    return true;
}

static json_t *ask(Link *agent, json_t *request, GError **error) {
    return link_send(agent, request, error) ? link_receive(agent, INFINITY, error) : NULL;
}

static json_t *converse(Link *agent, const Workload *workload, GError **error) {
    g_autoptr(json_t) greeted =
        ask(agent, json_pack("{ss s[{}]}", "op", "hello", "configs"), error);
    g_autoptr(json_t) job = workload_to_job(workload);
    // Many a profile's script fetches more than its downloads.xml names.
    json_object_set_new(job, "recipe", json_copy(workload->recipe));
    if (json_object_get(workload->recipe, "profile"))
        json_put_text(json_object_get(job, "recipe"), "network", "outside");
    g_autoptr(json_t) opened =
        greeted ? ask(agent, json_pack("{ss sO}", "op", "open", "workload", job), error) : NULL;
    g_autoptr(json_t) reply = opened ? ask(agent, json_pack("{ss}", "op", "install"), error) : NULL;
    g_autoptr(json_t) closed = reply ? ask(agent, json_pack("{ss}", "op", "close"), error) : NULL;
    return closed ? g_steal_pointer(&reply) : NULL;
}

// Through the agent, so that it is contained as a trial is.
static bool run_script(const Workload *workload, GError **error) {
    Link *agent = link_to_local_agent(error);
    if (!agent)
        return false;
    g_autoptr(json_t) reply = converse(agent, workload, error);
    link_close(agent);
    if (!reply || text_is(json_text_at(reply, "status"), "ok"))
        return reply != NULL;
    g_autofree char *log = g_strconcat(json_text_at(workload->recipe, "inputs"), ".log", NULL);
    g_file_set_contents(log, text_or(json_text_at(reply, "log"), ""), -1, NULL);
    return fail(error, "%s. Its output is in %s", json_text_at(reply, "reason"), log);
}

// The script has unpacked what it wants of them.
static void remove_sources(const json_t *recipe) {
    const char *name = NULL;
    json_t *source = NULL;
    json_object_foreach (json_object_get(recipe, "sources"), name, source) {
        g_autofree char *path = g_build_filename(json_text_at(recipe, "inputs"), name, NULL);
        unlink(path);
    }
}

static bool make_inputs(const Workload *workload, const json_t *options, Progress *progress,
                        GError **error) {
    const json_t *recipe = workload->recipe;
    const char *folder = json_text_at(recipe, "inputs");
    g_autoptr(json_t) counted = json_array();
    InstallCost cost = {0};
    install_estimate(workload, options, counted, &cost);
    if (!make_folder(folder, error))
        return false;
    g_autofree char *shortage = room_shortage(cost.disk_bytes, folder, "XDG_CACHE_HOME");
    if (shortage)
        return fail(error, "%s", shortage);
    if (!gather_sources(recipe, options, progress, error))
        return false;
    if (json_object_get(recipe, "install")) {
        if (!run_script(workload, error))
            return false;
        if (!json_object_get(recipe, "profile"))
            remove_sources(recipe);
    }
    return inputs_seal(recipe, error);
}

static bool install_alone(const Workload *workload, const json_t *options, Progress *progress,
                          GError **error) {
    Workload base = *workload;
    base.recipe = json_object_get(workload->recipe, "extends");
    if (base.recipe && !install_alone(&base, options, progress, error))
        return fail_within(error, "%s, which it extends: ", json_text_at(base.recipe, "profile"));
    const char *folder = json_text_at(workload->recipe, "inputs");
    g_autofree char *noted = inputs_noted_checksum(folder);
    g_autofree char *actual = noted ? inputs_checksum(workload->recipe) : NULL;
    if (!interrupt_check(error))
        return false;
    if (noted && text_is(actual, noted))
        return true;
    inputs_remove(folder);
    if (make_inputs(workload, options, progress, error))
        return true;
    inputs_remove(folder);
    return false;
}

bool install_inputs(const Workload *workload, const json_t *options, Progress *progress,
                    GError **error) {
    const char *folder = json_text_at(workload->recipe, "inputs");
    g_autofree char *parent = folder ? g_path_get_dirname(folder) : NULL;
    if (!folder || !make_folder(parent, error))
        return !folder;
    // Two installs at once take turns.
    int lock = open(parent, O_RDONLY | O_CLOEXEC);
    while (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK && interrupt_check(NULL))
        g_usleep(G_USEC_PER_SEC / 10);
    bool installed = install_alone(workload, options, progress, error);
    close(lock);
    return installed;
}
