#include "programs/outpost/job_lock.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>

// One that was told to stop has five seconds to end its trial, and may have a guest to end.
enum { SECONDS_FOR_EARLIER_JOB = 30, SIGNAL_OF_SUCCESSOR = SIGINT };

// Anyone can connect to an abstract socket.
static bool accept_successor(int holder) {
    int caller = accept(holder, NULL, NULL);
    struct ucred peer = {0};
    bool is_ours =
        getsockopt(caller, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
        peer.uid == geteuid();
    close(caller);
    return is_ours;
}

// The end of our input is the controller's way to say stop, and also what a dropped connection is.
static int await_end(int holder) {
    struct pollfd watched[] = {{STDIN_FILENO, POLLIN, 0}, {holder, POLLIN, 0}};
    char byte = 0;
    while (poll(watched, G_N_ELEMENTS(watched), -1) >= 0 || errno == EINTR) {
        if (watched[1].revents && accept_successor(holder))
            return SIGNAL_OF_SUCCESSOR;
        if (watched[0].revents && read(STDIN_FILENO, &byte, 1) <= 0)
            break;
    }
    return SIGTERM;
}

static void start_watcher(int holder) {
    pid_t parent = getpid();
    if (fork() != 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    int reason = getppid() == parent ? await_end(holder) : 0;
    if (getppid() == parent)
        kill(parent, reason);
    _exit(0);
}

void job_end_on_hang_up(void) {
    start_watcher(-1);
}

static void knock(const struct sockaddr_un *address) {
    int line = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    (void)connect(line, (const struct sockaddr *)address, sizeof *address);
    close(line);
}

// The name is held for as long as we live, and leaves nothing behind.
bool job_lock_take(const char *run_id, GError **error) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "mitibench-%s", run_id);
    int holder = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    double give_up = seconds_now() + SECONDS_FOR_EARLIER_JOB;
    while (bind(holder, (struct sockaddr *)&address, sizeof address) != 0 && errno == EADDRINUSE) {
        if (seconds_now() > give_up)
            return fail(error, "an earlier job of this run is still at work on it, though it was "
                               "told to stop");
        knock(&address);
        pause_until(seconds_now() + 0.1);
        if (!interrupt_check(error))
            return false;
    }
    start_watcher(listen(holder, 1) == 0 ? holder : -1);
    return true;
}

bool job_lock_is_lost(void) {
    return !interrupt_check(NULL) && interrupt_signal() == SIGNAL_OF_SUCCESSOR;
}
