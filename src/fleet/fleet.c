#include "fleet/fleet.h"

#include "base/codec.h"
#include "base/error.h"
#include "transport/slurm.h"

#include <math.h>
#include <string.h>

bool fleet_is_asked(const json_t *options) {
    return json_object_get(options, "ssh") || json_flag_at(options, "slurm") ||
           json_object_get(options, "fleet");
}

static bool check_options(const Plan *plan, GError **error) {
    const json_t *options = plan->options;
    bool slurm = json_flag_at(options, "slurm");
    if (slurm && json_object_get(options, "ssh"))
        return refuse(
            error,
            "give either --ssh or --slurm. Both can run into one result, one after the other.");
    if (slurm && text_is(json_text_at(options, "on"), "reboot"))
        return refuse(error, "a job cannot reboot its node. Use --on guest, or compare nodes that "
                             "are booted differently with --by-feature.");
    if (plan->system || plan->keep)
        return refuse(error, "--%s is for one machine. Run it there.",
                      plan->keep ? "keep" : "system-name");
    return !json_object_get(options, "by-feature") ||
           (!json_object_get(options, "on") && !plan->attributes) ||
           refuse(error, "--by-feature measures nodes as they are, so it goes with neither --on "
                         "nor attribute.");
}

// Results get published, and need no account's name.
static char *system_name(const char *destination, const json_t *all) {
    const char *host = strrchr(destination, '@') ? strrchr(destination, '@') + 1 : destination;
    g_autofree char *ending = g_strconcat("@", host, NULL);
    for (size_t i = 0; i < json_array_size(all); i++) {
        const char *other = text_or(json_text_in(all, i), "");
        if (!text_is(other, destination) &&
            (text_is(other, host) || g_str_has_suffix(other, ending)))
            return g_strdup(destination);
    }
    return g_strdup(g_str_has_prefix(host, "ssh://") ? host + strlen("ssh://") : host);
}

static json_t *add_member(json_t *members, const json_t *options, const char *id,
                          const char *name) {
    json_t *own = json_copy((json_t *)options);
    json_object_del(own, "ssh");
    json_put_text(own, "fleet", id);
    json_put_text(own, "machine", name);
    json_take_text(own, "system-name", system_name(name, json_object_get(options, "ssh")));
    json_object_set_new(members, name, own);
    return own;
}

static bool add_by_feature(json_t *members, const json_t *options, const char *id, json_t *nodes,
                           GError **error) {
    g_auto(GStrv) features = json_words(json_object_get(options, "by-feature"));
    if (g_strv_length(features) < 2)
        return refuse(error, "--by-feature takes two features or more, the baseline first");
    for (GStrv feature = features; *feature; feature++) {
        size_t before = json_object_size(members);
        const char *node = NULL;
        json_t *has = NULL;
        json_object_foreach (nodes, node, has) {
            if (!json_has_text(has, *feature))
                continue;
            if (json_object_get(members, node))
                return refuse(error,
                              "--by-feature: the node %s has two of those features. Leave it out "
                              "with --nodelist.",
                              node);
            json_t *own = add_member(members, options, id, node);
            json_object_del(own, "system-name");
            json_object_del(own, "baseline");
            json_object_update_new(own,
                                   json_pack("{s[s+] ss}", "config", *feature, ":", "on", "host"));
        }
        if (json_object_size(members) == before)
            return refuse(error, "--by-feature: no node has the feature '%s' active", *feature);
    }
    return true;
}

json_t *fleet_members(const Plan *plan, const char *id, GError **error) {
    const json_t *options = plan->options;
    if (!check_options(plan, error))
        return NULL;
    g_autoptr(json_t) members = json_object();
    g_auto(GStrv) destinations = json_to_arguments(json_object_get(options, "ssh"));
    for (GStrv each = destinations; *each; each++)
        add_member(members, options, id, *each);
    g_autoptr(json_t) nodes = *destinations ? json_object() : slurm_nodes(options, error);
    if (!nodes)
        return NULL;
    if (json_object_get(options, "by-feature"))
        return add_by_feature(members, options, id, nodes, error) ? g_steal_pointer(&members)
                                                                  : NULL;
    for (void *node = json_object_iter(nodes); node; node = json_object_iter_next(nodes, node))
        add_member(members, options, id, json_object_iter_key(node));
    return g_steal_pointer(&members);
}

const char *fleet_name(const Invocation *machine) {
    return text_or(json_text_at(machine->options, "machine"), "?");
}

json_t *fleet_order(const char *op, const Invocation *machine, json_t *sent) {
    json_t *progress = codec_encode(&progress_codec, machine->progress);
    json_object_del(progress, "problem");
    return json_pack("{ss ss sO sO so* so}", "op", op, "id", machine->id, "options",
                     machine->options, "sent", sent, "progress", progress, "warnings",
                     codec_encode_list(&warning_codec, machine->warnings));
}

bool fleet_commit(const Fleet *fleet, const Invocation *machine, GError **error) {
    store_invocation(fleet->store, machine);
    return ledger_commit(store_ledger(fleet->store), machine, error);
}

bool fleet_note_problem(const Fleet *fleet, Invocation *machine, const char *problem,
                        GError **error) {
    text_replace(&machine->progress->problem, g_utf8_make_valid(problem, -1));
    return fleet_commit(fleet, machine, error);
}

void fleet_tell_progress(const Fleet *fleet, guint busy) {
    double done = 0;
    double workloads = (double)json_array_size(json_object_get(fleet->sent, "workloads")) +
                       (json_object_get(fleet->options, "command") != NULL);
    FOR_EACH (const Invocation, machine, fleet->machines) {
        const BootsCursor *cursor = &machine->progress->cursor.boots;
        double part = cursor->visits_planned > 0 ? (double)cursor->visits / cursor->visits_planned
                                                 : cursor->rounds.workload / workloads;
        done += machine->progress->finished ? 1 : fmin(part, 1);
    }
    g_autofree char *activity =
        g_strdup_printf("%u of %u machines at work", busy, fleet->machines->len);
    fleet->observer->progress(activity, done / fleet->machines->len, NAN);
}
