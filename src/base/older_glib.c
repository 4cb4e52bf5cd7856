#include "base/older_glib.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#if !GLIB_CHECK_VERSION(2, 70, 0)
void g_strv_builder_addv(GStrvBuilder *builder, const char **texts) {
    for (; *texts; texts++)
        g_strv_builder_add(builder, *texts);
}
#endif

#if !GLIB_CHECK_VERSION(2, 68, 0)
GStrv g_strv_builder_end(GStrvBuilder *builder) {
    g_ptr_array_add(builder, NULL);
    return (GStrv)g_ptr_array_steal(builder, NULL);
}

gpointer g_memdup2(gconstpointer data, gsize size) {
    return data && size > 0 ? memcpy(g_malloc(size), data, size) : NULL;
}

guint g_string_replace(GString *text, const char *old, const char *new, guint limit) {
    g_auto(GStrv) pieces = g_strsplit(text->str, old, limit > 0 ? (int)limit + 1 : -1);
    g_autofree char *joined = g_strjoinv(new, pieces);
    g_string_assign(text, joined);
    return MAX(g_strv_length(pieces), 1) - 1;
}

gboolean g_log_writer_default_would_drop(GLogLevelFlags level, const char *domain) {
    (void)level;
    const char *wanted = g_getenv("G_MESSAGES_DEBUG");
    return !wanted || (strcmp(wanted, "all") != 0 && !strstr(wanted, domain));
}

static void print_on_stderr(const char *domain, GLogLevelFlags level, const char *message,
                            gpointer unused) {
    (void)level, (void)unused;
    fprintf(stderr, "%s-DEBUG: %s\n", domain, message);
}

void g_log_writer_default_set_use_stderr(gboolean use) {
    static guint handler;
    if (use && !handler)
        handler = g_log_set_handler(G_LOG_DOMAIN, G_LOG_LEVEL_DEBUG, print_on_stderr, NULL);
}

typedef struct {
    GSpawnChildSetupFunc set_up;
    gpointer data;
    const int *copies, *targets;
    gsize count;
} Passing;

static void pass_descriptors(gpointer given) {
    const Passing *passing = given;
    for (gsize i = 0; i < passing->count; i++)
        dup2(passing->copies[i], passing->targets[i]);
    passing->set_up(passing->data);
}

gboolean g_spawn_async_with_pipes_and_fds(const char *folder, const char *const *arguments,
                                          const char *const *environment, GSpawnFlags flags,
                                          GSpawnChildSetupFunc set_up, gpointer data, int input,
                                          int output, int errors, const int *sources,
                                          const int *targets, gsize count, GPid *child,
                                          const int *input_pipe, const int *output_pipe,
                                          const int *error_pipe, GError **error) {
    (void)input_pipe, (void)output_pipe, (void)error_pipe;
    // The first copies fill any target that is free, so that GLib's own pipe cannot land on one.
    g_autofree int *copies = g_new(int, 2 * count + 1);
    for (gsize i = 0; i < 2 * count; i++)
        copies[i] = fcntl(sources[i % count], F_DUPFD_CLOEXEC, targets[0]);
    gboolean started = g_spawn_async_with_fds(
        folder, (char **)arguments, (char **)environment, flags, pass_descriptors,
        &(Passing){set_up, data, copies + count, targets, count}, child, input, output, errors,
        error);
    for (gsize i = 0; i < 2 * count; i++)
        close(copies[i]);
    return started;
}
#endif
