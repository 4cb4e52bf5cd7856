#include "transport/slurm.h"

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"
#include "transport/bundle.h"

#include <string.h>

// It opens its own log, because Slurm would expand a '%' in the folder's name.
static const char script[] = "#!/bin/sh\nexec >\"$1/$2.log\" 2>&1\n"
                             "[ \"$(uname -m)\" = \"$3\" ] || { echo \"it is $(uname -m), and this "
                             "mitibench is for $3\"; exit 1; }\n"
                             "exec \"$1/mitibench-outpost\" --journal \"$1/$2\"\n";

static void add_option(GStrvBuilder *words, const json_t *options, const char *key,
                       const char *flag) {
    if (json_text_at(options, key))
        g_strv_builder_add_many(words, flag, json_text_at(options, key), NULL);
}

static bool meets(const json_t *features, const char *constraint) {
    g_auto(GStrv) choices = g_strsplit(text_or(constraint, ""), "|", -1);
    bool met = !*choices;
    for (GStrv choice = choices; *choice; choice++) {
        g_auto(GStrv) names = g_strsplit_set(*choice, "&,", -1);
        g_autoptr(json_t) wanted = json_from_arguments(names);
        g_autoptr(json_t) lacking = json_texts_without(wanted, features);
        met |= json_array_size(lacking) == 0;
    }
    return met;
}

json_t *slurm_nodes(const json_t *options, GError **error) {
    const char *constraint = json_text_at(options, "constraint");
    if (constraint &&
        (strpbrk(constraint, "[]()*") || (strchr(constraint, '|') && strpbrk(constraint, "&,"))))
        return refuse_null(error, "--constraint takes features joined by either '&' or '|'. For "
                                  "more, choose the nodes with --nodelist.");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "sinfo", "--noheader", "--Node", "--format", "%N %P %b", NULL);
    add_option(words, options, "partition", "--partition");
    add_option(words, options, "nodelist", "--nodes");
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    g_autofree char *listing = NULL;
    if (!program_run((const char *const *)arguments, &listing, error))
        return NULL;
    g_autoptr(json_t) nodes = json_object();
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_auto(GStrv) fields = text_words(*line);
        if (g_strv_length(fields) < 3 ||
            !(json_text_at(options, "partition") || g_str_has_suffix(fields[1], "*")))
            continue;
        g_auto(GStrv) names = g_strsplit(fields[2], ",", -1);
        g_autoptr(json_t) features = json_from_arguments(names);
        if (meets(features, constraint))
            json_object_set(nodes, fields[0], features);
    }
    if (json_object_size(nodes) == 0)
        return refuse_null(error,
                           "no node of %s partition fits. 'sinfo --Node --long' shows them; see "
                           "--partition, --nodelist and --constraint.",
                           json_text_at(options, "partition") ? "that" : "the default");
    return g_steal_pointer(&nodes);
}

bool slurm_submit(const json_t *options, const char *name, const char *node, const char *folder,
                  GError **error) {
    g_autofree char *path = g_build_filename(folder, "job.sh", NULL);
    g_auto(GStrv) own = json_to_arguments(json_object_get(options, "sbatch"));
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, "sbatch");
    g_strv_builder_addv(words, (const char **)own);
    // After the user's, so that these stand.
    g_strv_builder_add_many(words, "--exclusive", "--nodes", "1", "--nodelist", node, "--job-name",
                            name, "--chdir", folder, "--output", "/dev/null", NULL);
    add_option(words, options, "partition", "--partition");
    add_option(words, options, "constraint", "--constraint");
    g_strv_builder_add_many(words, path, folder, node, bundle_architecture(), NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    return g_file_set_contents(path, script, -1, error) &&
           program_run((const char *const *)arguments, NULL, error);
}

json_t *slurm_queue(const char *name, GError **error) {
    g_autofree char *listing = NULL;
    if (!program_run(ARGUMENTS("squeue", "--noheader", "--all", "--name", name, "--format", "%n"),
                     &listing, error))
        return NULL;
    g_auto(GStrv) nodes = text_words(listing);
    json_t *queue = json_object();
    for (GStrv node = nodes; *node; node++)
        json_object_set_new(queue, *node, json_true());
    return queue;
}

bool slurm_cancel(const char *name, GError **error) {
    return program_run(ARGUMENTS("scancel", "--user", g_get_user_name(), "--name", name), NULL,
                       error);
}
