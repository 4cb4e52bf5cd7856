#include "programs/agent/share.h"

#include "base/guest_orders.h"
#include "machine/sysroot.h"

#include <sys/fanotify.h>
#include <sys/statvfs.h>

enum { WATCH = 'w', COPY = 'c' };

static int start_watching(void) {
    int watcher = fanotify_init(FAN_CLASS_NOTIF | FAN_CLOEXEC | FAN_NONBLOCK | FAN_UNLIMITED_QUEUE,
                                O_RDONLY | O_NONBLOCK);
    fanotify_mark(watcher, FAN_MARK_ADD | FAN_MARK_FILESYSTEM, FAN_OPEN | FAN_ONDIR, AT_FDCWD, "/");
    return watcher;
}

// Setting a file's times to what they are makes the overlay copy it. Half of the disk is left for
// what the trials write.
static void copy_to_disk(int file) {
    struct stat status;
    struct statvfs disk;
    if (fstat(file, &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) &&
        statvfs(GUEST_SCRATCH, &disk) == 0 &&
        disk.f_bavail > disk.f_blocks / 2 + (fsblkcnt_t)status.st_size / disk.f_frsize)
        futimens(file, (struct timespec[]){status.st_atim, status.st_mtim});
}

static void note_with_parents(int file, GHashTable *opened) {
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", file);
    char *path = g_file_read_link(handle, NULL);
    while (path && !g_hash_table_contains(opened, path)) {
        g_hash_table_add(opened, path);
        path = g_path_get_dirname(path);
    }
    g_free(path);
}

// The format is that of links_of_host.
static void copy_links_to(GHashTable *opened) {
    g_autofree char *pairs = NULL;
    gsize size = 0;
    g_file_get_contents(GUEST_LINKS, &pairs, &size, NULL);
    for (gsize at = 0; at < size;) {
        const char *target = pairs + at;
        const char *link = target + strlen(target) + 1;
        at += strlen(target) + strlen(link) + 2;
        struct stat status;
        if (g_hash_table_contains(opened, target) && lstat(link, &status) == 0)
            utimensat(AT_FDCWD, link, (struct timespec[]){status.st_atim, status.st_mtim},
                      AT_SYMLINK_NOFOLLOW);
    }
}

static void copy_watched(int watcher) {
    g_autoptr(GHashTable) opened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    fanotify_mark(watcher, FAN_MARK_FLUSH | FAN_MARK_FILESYSTEM, 0, AT_FDCWD, "/");
    struct fanotify_event_metadata events[64];
    for (ssize_t size; (size = read(watcher, events, sizeof events)) > 0;)
        for (size_t i = 0; i < (size_t)size / sizeof *events; i++) {
            note_with_parents(events[i].fd, opened);
            copy_to_disk(events[i].fd);
            close(events[i].fd);
        }
    close(watcher);
    copy_links_to(opened);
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
    long answers = 0;
    FOR_EACH_TAKEN (line,
                    g_strsplit(text_or(sysroot_read(sysroot, "/proc/interrupts"), ""), "\n", -1)) {
        g_auto(GStrv) fields = text_words(strstr(line, "-requests") ? line : "-");
        for (GStrv count = fields + 1; *count && g_ascii_isdigit(**count); count++)
            answers += strtol(*count, NULL, 10);
    }
    return answers;
}
