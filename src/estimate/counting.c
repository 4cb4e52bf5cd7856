#include "estimate/counting.h"

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"
#include "estimate/counters.h"
#include "machine/cpu.h"
#include "trial/reaper.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static const double seconds_between_looks = 0.25;

// The numbers after the line's first word, from 0.
static double number_on_line(const char *text, const char *key, guint index) {
    g_autofree char *pattern = g_strdup_printf("^%s:?[ \\t]+(.*)", key);
    g_autofree char *rest = text_find(text, pattern);
    g_auto(GStrv) words = text_words(rest);
    return index < g_strv_length(words) ? g_ascii_strtod(words[index], NULL) : NAN;
}

// A process's own, and those of the children that it has collected.
static double reads_and_writes(Sysroot *sysroot, pid_t process) {
    const char *io = sysroot_read(sysroot, "/proc/%d/io", process);
    return number_on_line(io, "syscr", 0) + number_on_line(io, "syscw", 0);
}

static Counts totals_of_children(void) {
    g_autoptr(Sysroot) sysroot = sysroot_live();
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return (Counts){{reads_and_writes(sysroot, getpid()), (double)(used.ru_nvcsw + used.ru_nivcsw),
                     (double)(used.ru_minflt + used.ru_majflt), NAN},
                    .user = seconds_of_timeval(used.ru_utime),
                    .system = seconds_of_timeval(used.ru_stime),
                    .watched = seconds_now()};
}

// Its `watched` is NaN when the process is gone.
static Counts totals_of_process(pid_t process) {
    enum { MINOR = 7, MAJOR = 9, USER = 11, SYSTEM = 12 };
    g_autoptr(Sysroot) sysroot = sysroot_live();
    const char *stat = sysroot_read(sysroot, "/proc/%d/stat", process);
    const char *fields = stat ? strrchr(stat, ')') : NULL;
    double values[SYSTEM + 3];
    for (guint i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = number_on_line(fields, "\\)", i);
    double switches = 0;
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", process);
    g_auto(GStrv) tasks = folder_names(folder);
    for (GStrv task = tasks; *task; task++) {
        const char *status = sysroot_read(sysroot, "%s/%s/status", folder, *task);
        switches += fmax(number_on_line(status, "voluntary_ctxt_switches", 0) +
                             number_on_line(status, "nonvoluntary_ctxt_switches", 0),
                         0);
    }
    // After each of its own figures comes that of the children that it has collected.
    double tick = 1.0 / (double)sysconf(_SC_CLK_TCK);
    return (Counts){{reads_and_writes(sysroot, process), switches,
                     values[MINOR] + values[MINOR + 1] + values[MAJOR] + values[MAJOR + 1], NAN},
                    .user = (values[USER] + values[USER + 2]) * tick,
                    .system = (values[SYSTEM] + values[SYSTEM + 2]) * tick,
                    .watched = fields && fields[2] != 'Z' ? seconds_now() : NAN};
}

static Counts totals_of_system(void) {
    enum { USER, NICE, SYSTEM, IDLE, WAITING, INTERRUPTS, SOFT_INTERRUPTS };
    g_autoptr(Sysroot) sysroot = sysroot_live();
    const char *stat = sysroot_read(sysroot, "/proc/stat");
    double seconds[SOFT_INTERRUPTS + 1];
    for (guint i = 0; i < G_N_ELEMENTS(seconds); i++)
        seconds[i] = number_on_line(stat, "cpu", i) / (double)sysconf(_SC_CLK_TCK);
    return (Counts){{NAN, number_on_line(stat, "ctxt", 0),
                     number_on_line(sysroot_read(sysroot, "/proc/vmstat"), "pgfault", 0),
                     number_on_line(stat, "intr", 0)},
                    .user = seconds[USER] + seconds[NICE],
                    .system = seconds[SYSTEM] + seconds[INTERRUPTS] + seconds[SOFT_INTERRUPTS],
                    .watched = seconds_now()};
}

// The counters' figures where they have one, and otherwise what anyone may read.
static Counts settle(const Counts *before, const Counts *after, const Counters *counters,
                     double overhead) {
    Counts counts = {.wall = NAN,
                     .user = after->user - before->user,
                     .system = after->system - before->system,
                     .watched = after->watched - before->watched};
    for (int kind = 0; kind < EVENT_KINDS; kind++) {
        double counted = counters_read(counters, kind);
        double read = after->of[kind] - before->of[kind];
        // A thread that has ended takes its switches with it.
        counts.of[kind] = isnan(counted) ? (read < 0 ? 0 : read) : counted;
    }
    bool traced = !isnan(counters_read(counters, EVENT_CALL));
    counts.only_reads_and_writes = !traced && !isnan(counts.of[EVENT_CALL]);
    double scale = counters_read(counters, COUNTER_CPU_TIME) / 1e9 / (counts.user + counts.system);
    if (isfinite(scale)) {
        counts.user *= scale;
        counts.system *= scale;
    }
    counts.overhead = traced ? fmin(counts.of[EVENT_CALL] * overhead, counts.system) : 0;
    counts.system -= counts.overhead;
    return counts;
}

static _Noreturn void become_command(char *const *arguments, int gate) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    char byte = 0;
    if (dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 && read(gate, &byte, 1) == 1)
        execvp(arguments[0], arguments);
    _exit(127);
}

static bool await_command(pid_t command, int *status, GError **error) {
    while (waitpid(command, status, WNOHANG) == 0 && interrupt_check(NULL)) {
        struct pollfd watched[] = {{reaper_fd(), POLLIN, 0}, {interrupt_fd(), POLLIN, 0}};
        struct signalfd_siginfo notice;
        poll_until(watched, G_N_ELEMENTS(watched), INFINITY);
        while (read(reaper_fd(), &notice, sizeof notice) > 0)
            continue;
    }
    reaper_end_descendants();
    return interrupt_check(error);
}

bool count_command(char *const *arguments, Counts *counts, GError **error) {
    g_autofree char *program = g_find_program_in_path(arguments[0]);
    if (!program)
        return refuse(
            error,
            "'%s' is not a program in PATH. Give its path, or use sh -c '...' for a shell command.",
            arguments[0]);
    double overhead = counters_overhead();
    g_autoptr(Counters) counters = counters_new();
    reaper_adopt_orphans();
    int gate[2];
    pid_t command = pipe2(gate, O_CLOEXEC) == 0 ? fork() : -1;
    if (command < 0)
        return fail(error, "cannot start a process");
    close(gate[command == 0 ? 1 : 0]);
    if (command == 0)
        become_command(arguments, gate[0]);
    counters_watch_task(counters, command, true);
    Counts before = totals_of_children();
    file_write_all(gate[1], "", 1);
    close(gate[1]);
    int status = 0;
    if (!await_command(command, &status, error))
        return false;
    Counts after = totals_of_children();
    *counts = settle(&before, &after, counters, overhead);
    double cpu = counts->user + counts->system + counts->overhead;
    counts->wall = counts->watched - counts->overhead * fmin(counts->watched / cpu, 1);
    return status == 0 || fail(error, "the command %s %d, so there is no estimate",
                               WIFEXITED(status) ? "exited with status" : "was ended by signal",
                               WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
}

// Each thread or CPU takes some descriptors.
static Counters *many_counters(void) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    return counters_new();
}

bool count_process(pid_t process, double seconds, Counts *counts, GError **error) {
    double overhead = counters_overhead();
    g_autoptr(Counters) counters = many_counters();
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", process);
    g_auto(GStrv) tasks = folder_names(folder);
    for (GStrv task = tasks; *task; task++)
        counters_watch_task(counters, (pid_t)g_ascii_strtoll(*task, NULL, 10), false);
    Counts before = totals_of_process(process);
    if (isnan(before.watched))
        return refuse(error, "--pid: there is no process %d", process);
    // Its last figures are kept in case it ends early.
    Counts after = before;
    for (Counts latest = before; !isnan(latest.watched) && interrupt_check(NULL);
         latest = totals_of_process(process)) {
        after = latest;
        if (after.watched >= before.watched + seconds)
            break;
        pause_until(fmin(seconds_now() + seconds_between_looks, before.watched + seconds));
    }
    *counts = settle(&before, &after, counters, overhead);
    return interrupt_check(error);
}

bool count_system(double seconds, Counts *counts, GError **error) {
    double overhead = counters_overhead();
    g_autoptr(Counters) counters = many_counters();
    g_autoptr(Sysroot) sysroot = sysroot_live();
    g_autoptr(GArray) online = cpu_list_parse(sysroot_read(sysroot, CPU_FOLDER "/online"));
    for (guint i = 0; online && i < online->len; i++)
        counters_watch_cpu(counters, g_array_index(online, int, i));
    Counts before = totals_of_system();
    pause_until(before.watched + seconds);
    Counts after = totals_of_system();
    *counts = settle(&before, &after, counters, overhead);
    return interrupt_check(error);
}
