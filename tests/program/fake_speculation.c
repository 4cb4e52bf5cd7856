// Runs a command as if on a kernel with per-process speculation switches, by answering its prctl
// calls through seccomp. It changes no speculation: it is for machines that lack the switches.
//   fake_speculation working|forced|deaf COMMAND...
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_PID = 1 << 22, UNAVAILABLE = 77 };

static bool mitigated[MAX_PID][2];

static void finish(int number) {
    int status = number;
    wait(&status);
    _exit(WEXITSTATUS(status));
}

static int listen_to_prctl(void) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_prctl, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, PR_GET_SPECULATION_CTRL, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, PR_SET_SPECULATION_CTRL, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_USER_NOTIF),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                        &program);
}

int main(int argc, char **argv) {
    int listener = listen_to_prctl();
    if (argc < 3 || listener < 0)
        return UNAVAILABLE;
    bool forced = strcmp(argv[1], "forced") == 0;
    signal(SIGCHLD, finish);
    if (fork() == 0) {
        execvp(argv[2], argv + 2);
        _exit(127);
    }
    for (;;) {
        struct seccomp_notif call = {0};
        if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
            continue;
        struct seccomp_notif_resp answer = {.id = call.id};
        bool *on = &mitigated[call.pid % MAX_PID][call.data.args[1] % 2];
        if (call.data.args[0] == PR_GET_SPECULATION_CTRL) {
            int mode = *on ? PR_SPEC_DISABLE : PR_SPEC_ENABLE;
            answer.val = PR_SPEC_PRCTL | (forced ? PR_SPEC_FORCE_DISABLE : mode);
        } else if (forced && call.data.args[2] == PR_SPEC_ENABLE) {
            answer.error = -EPERM;
        } else if (strcmp(argv[1], "deaf") != 0) {
            *on = call.data.args[2] == PR_SPEC_DISABLE;
        }
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
}
