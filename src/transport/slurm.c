#include "transport/slurm.h"

// It opens its own log, because Slurm would expand a '%' in the folder's name.
static const char script[] = "#!/bin/sh\nexec >\"$1/$2.log\" 2>&1\n"
                             "[ \"$(uname -m)\" = \"$3\" ] || { echo \"it is $(uname -m), and this "
                             "mitibench is for $3\"; exit 1; }\n"
                             "exec \"$4/mitibench-outpost\" --journal \"$1/$2\"\n";

static void add_option(GStrvBuilder *words, const char *flag, const char *value) {
    if (value)
        g_strv_builder_add_many(words, flag, value, NULL);
}

static bool meets(const Texts *features, const char *constraint) {
    g_auto(GStrv) choices = g_strsplit(text_or(constraint, ""), "|", -1);
    bool met = !*choices;
    for (GStrv choice = choices; *choice; choice++) {
        g_auto(GStrv) names = g_strsplit_set(*choice, "&,", -1);
        g_autoptr(Texts) wanted = texts_from_strv(names);
        g_autoptr(Texts) lacking = texts_without(wanted, features);
        met |= lacking->len == 0;
    }
    return met;
}

Map *slurm_nodes(const SlurmOptions *options, GError **error) {
    const char *constraint = options->constraint;
    if (constraint &&
        (strpbrk(constraint, "[]()*") || (strchr(constraint, '|') && strpbrk(constraint, "&,"))))
        return refuse_null(error, "--constraint takes features joined by either '&' or '|'. For "
                                  "more, choose the nodes with --nodelist.");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "sinfo", "--noheader", "--Node", "--format", "%N %P %b", NULL);
    add_option(words, "--partition", options->partition);
    add_option(words, "--nodes", options->nodelist);
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    g_autofree char *listing = NULL;
    if (!program_run((const char *const *)arguments, &listing, error))
        return NULL;
    g_autoptr(Map) nodes = map_owning(g_ptr_array_unref);
    FOR_EACH_TAKEN (line, g_strsplit(listing, "\n", -1)) {
        g_auto(GStrv) fields = text_words(line);
        if (g_strv_length(fields) < 3 || !(options->partition || g_str_has_suffix(fields[1], "*")))
            continue;
        g_auto(GStrv) names = g_strsplit(fields[2], ",", -1);
        g_autoptr(Texts) features = texts_from_strv(names);
        if (meets(features, constraint))
            map_set(nodes, fields[0], g_steal_pointer(&features));
    }
    if (map_size(nodes) == 0)
        return refuse_null(error,
                           "no node of %s partition fits. 'sinfo --Node --long' shows them; see "
                           "--partition, --nodelist and --constraint.",
                           options->partition ? "that" : "the default");
    return g_steal_pointer(&nodes);
}

bool slurm_submit(const SlurmOptions *options, const char *name, const char *node,
                  const char *folder, const char *programs, GError **error) {
    g_autofree char *path = g_build_filename(folder, "job.sh", NULL);
    g_auto(GStrv) own = texts_to_strv(options->sbatch);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, "sbatch");
    g_strv_builder_addv(words, (const char **)own);
    // After the user's, so that these stand.
    g_strv_builder_add_many(words, "--exclusive", "--nodes", "1", "--nodelist", node, "--job-name",
                            name, "--chdir", folder, "--output", "/dev/null", NULL);
    add_option(words, "--partition", options->partition);
    add_option(words, "--constraint", options->constraint);
    g_strv_builder_add_many(words, path, folder, node, system_architecture(), programs, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    return g_file_set_contents(path, script, -1, error) &&
           program_run((const char *const *)arguments, NULL, error);
}

Texts *slurm_queue(const char *name, GError **error) {
    g_autofree char *listing = NULL;
    if (!program_run(ARGUMENTS("squeue", "--noheader", "--all", "--name", name, "--format", "%n"),
                     &listing, error))
        return NULL;
    g_auto(GStrv) nodes = text_words(listing);
    return texts_from_strv(nodes);
}

bool slurm_cancel(const char *name, GError **error) {
    return program_run(ARGUMENTS("scancel", "--user", g_get_user_name(), "--name", name), NULL,
                       error);
}
