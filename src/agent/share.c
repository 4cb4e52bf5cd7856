#include "agent/share.h"

#include "base/files.h"
#include "base/guest_layout.h"
#include "base/text.h"
#include "machine/sysroot.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/fanotify.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { WATCH = 'w', COPY = 'c' };

static int start_watching(void) {
    int watcher = fanotify_init(FAN_CLASS_NOTIF | FAN_CLOEXEC | FAN_NONBLOCK | FAN_UNLIMITED_QUEUE,
                                O_RDONLY | O_NONBLOCK);
    fanotify_mark(watcher, FAN_MARK_ADD | FAN_MARK_FILESYSTEM, FAN_OPEN, AT_FDCWD, "/");
    return watcher;
}

// Setting a file's times to what they are makes the overlay copy it. Half of the disk is left for
// what the trials write.
static void copy_to_disk(int file) {
    struct stat status;
    struct statvfs disk;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
        statvfs(GUEST_SCRATCH, &disk) == 0 &&
        disk.f_bavail > disk.f_blocks / 2 + (fsblkcnt_t)status.st_size / disk.f_frsize)
        futimens(file, (struct timespec[]){status.st_atim, status.st_mtim});
}

static void copy_watched(int watcher) {
    fanotify_mark(watcher, FAN_MARK_FLUSH | FAN_MARK_FILESYSTEM, 0, AT_FDCWD, "/");
    struct fanotify_event_metadata events[64];
    for (ssize_t size; (size = read(watcher, events, sizeof events)) > 0;)
        for (size_t i = 0; i < (size_t)size / sizeof *events; i++) {
            copy_to_disk(events[i].fd);
            close(events[i].fd);
        }
    close(watcher);
    // The copies must not be written back during the trials.
    sync();
}

void share_keep(int agent, bool has_share) {
    int watcher = -1;
    for (char request; read(agent, &request, 1) == 1; file_write_all(agent, &request, 1)) {
        if (has_share && request == WATCH)
            watcher = start_watching();
        else if (has_share)
            copy_watched(watcher);
    }
}

static void ask_keeper(char request) {
    if (!file_write_all(SHARE_KEEPER_FD, &request, 1) || read(SHARE_KEEPER_FD, &request, 1) != 1)
        g_printerr("mitibench: the guest's init does not answer\n");
}

void share_watch(void) {
    ask_keeper(WATCH);
}

void share_copy_watched(void) {
    ask_keeper(COPY);
}

// 9p and virtiofs are the only devices here whose queue has this name.
long share_answers(void) {
    g_autoptr(Sysroot) sysroot = sysroot_live();
    g_auto(GStrv) lines =
        g_strsplit(text_or(sysroot_read(sysroot, "/proc/interrupts"), ""), "\n", -1);
    long answers = 0;
    for (GStrv line = lines; *line; line++) {
        g_auto(GStrv) fields = text_words(strstr(*line, "-requests") ? *line : "-");
        for (GStrv count = fields + 1; *count && g_ascii_isdigit(**count); count++)
            answers += strtol(*count, NULL, 10);
    }
    return answers;
}
