#include "trial/reaper.h"

#include <sys/prctl.h>
#include <sys/signalfd.h>

static int child_signals = -1;
static pid_t spared;
static GHashTable *residents;

void reaper_adopt_orphans(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    sigprocmask(SIG_BLOCK, &children, NULL);
    child_signals = signalfd(child_signals, &children, SFD_CLOEXEC | SFD_NONBLOCK);
}

int reaper_fd(void) {
    return child_signals;
}

// Only our own uncollected children are signalled: their ids cannot have passed to anyone else.
static bool is_child(pid_t process) {
    siginfo_t unused;
    return process > 0 &&
           waitid(P_PID, (id_t)process, &unused, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

guint reaper_keep_children(void) {
    while (waitpid(-1, NULL, WNOHANG | __WALL) > 0)
        continue;
    reaper_release_children();
    residents = g_hash_table_new(NULL, NULL);
    FOR_EACH_TAKEN (entry, folder_names("/proc"))
        if (is_child((pid_t)strtol(entry, NULL, 10)))
            g_hash_table_add(residents, GINT_TO_POINTER(strtol(entry, NULL, 10)));
    return g_hash_table_size(residents);
}

void reaper_release_children(void) {
    g_clear_pointer(&residents, g_hash_table_unref);
}

static int kill_children(void) {
    int killed = 0;
    FOR_EACH_TAKEN (entry, folder_names("/proc")) {
        pid_t process = (pid_t)strtol(entry, NULL, 10);
        if (process != spared &&
            !(residents && g_hash_table_contains(residents, GINT_TO_POINTER(process))) &&
            is_child(process))
            killed += kill(process, SIGKILL) == 0;
    }
    return killed;
}

void reaper_end_descendants(void) {
    for (;;) {
        pid_t ended = waitpid(-1, NULL, WNOHANG | __WALL);
        // The children of each one that dies become ours, and are killed in the next pass.
        int killed = ended == 0 ? kill_children() : 0;
        // With none killed, the rest have become another user and are beyond our reach.
        if (ended <= 0 && killed == 0)
            return;
        for (; killed > 0; killed--)
            waitpid(-1, NULL, __WALL);
    }
}

void reaper_spare(pid_t child) {
    spared = child;
}

typedef struct {
    long process, parent;
    double own_ticks, collected_ticks;
} Times;

static GArray *times_of_all(void) {
    // Counted from the state, which follows the name.
    enum { PARENT = 1, USER = 11, SYSTEM, CHILDREN_USER, CHILDREN_SYSTEM };
    GArray *all = g_array_new(false, false, sizeof(Times));
    FOR_EACH_TAKEN (entry, folder_names("/proc")) {
        g_autofree char *path = g_strconcat("/proc/", entry, "/stat", NULL);
        g_autofree char *line = NULL;
        if (!g_ascii_isdigit(*entry) || !g_file_get_contents(path, &line, NULL, NULL) ||
            !strrchr(line, ')'))
            continue;
        g_auto(GStrv) fields = text_words(strrchr(line, ')') + 1);
        if (g_strv_length(fields) <= CHILDREN_SYSTEM)
            continue;
        Times times = {strtol(entry, NULL, 10), strtol(fields[PARENT], NULL, 10),
                       strtod(fields[USER], NULL) + strtod(fields[SYSTEM], NULL),
                       strtod(fields[CHILDREN_USER], NULL) + strtod(fields[CHILDREN_SYSTEM], NULL)};
        g_array_append_val(all, times);
    }
    return all;
}

static double ticks_below(const GArray *all, long ancestor) {
    double ticks = 0;
    FOR_EACH_VALUE (const Times, each, all) {
        if (each->process == ancestor)
            ticks += each->collected_ticks;
        else if (each->parent == ancestor)
            ticks += each->own_ticks + ticks_below(all, each->process);
    }
    return ticks;
}

double reaper_cpu_seconds_below(pid_t ancestor) {
    g_autoptr(GArray) all = times_of_all();
    return ticks_below(all, ancestor) / (double)sysconf(_SC_CLK_TCK);
}
