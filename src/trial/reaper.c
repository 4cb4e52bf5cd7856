#include "trial/reaper.h"

#include "base/files.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

static int child_signals = -1;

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
static int kill_children(void) {
    g_auto(GStrv) entries = folder_names("/proc");
    int killed = 0;
    for (GStrv entry = entries; *entry; entry++) {
        pid_t process = (pid_t)strtol(*entry, NULL, 10);
        siginfo_t unused;
        if (process > 0 &&
            waitid(P_PID, (id_t)process, &unused, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0)
            killed += kill(process, SIGKILL) == 0;
    }
    return killed;
}

void reaper_end_descendants(void) {
    for (;;) {
        pid_t ended = waitpid(-1, NULL, WNOHANG | __WALL);
        // Each generation that dies hands the next one to us.
        int killed = ended == 0 ? kill_children() : 0;
        // With none killed, the rest have become another user and are beyond our reach.
        if (ended <= 0 && killed == 0)
            return;
        for (; killed > 0; killed--)
            waitpid(-1, NULL, __WALL);
    }
}
