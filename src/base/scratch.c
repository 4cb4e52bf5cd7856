#include "base/scratch.h"

#include <dirent.h>

enum { MAX_LINKS = 40 };

static bool others_can_write(const struct stat *status) {
    return status->st_mode & S_IWOTH || (status->st_mode & S_IWGRP && status->st_gid != 0);
}

// In a user namespace, the real root's files seem to belong to whoever owns "/".
static bool is_roots(const struct stat *status) {
    struct stat top;
    return status->st_uid == 0 || (stat("/", &top) == 0 && status->st_uid == top.st_uid);
}

// The first step on the way that is in another user's hands, or NULL.
static char *weak_step(const char *path, int links) {
    g_autofree char *here = g_strdup(".");
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    bool is_open = false;
    for (GStrv name = names; *name; name++) {
        g_autofree char *parent = here;
        here = name == names ? g_strdup("/") : g_build_filename(parent, *name, NULL);
        // In a folder such as /tmp, a name that is still free could be taken after this look.
        if (is_open)
            mkdir(here, 0755);
        struct stat status;
        if (lstat(here, &status) != 0)
            return NULL;
        if (!is_roots(&status) || links > MAX_LINKS)
            return g_steal_pointer(&here);
        g_autofree char *link = g_file_read_link(here, NULL);
        g_autofree char *target =
            link ? g_build_filename(*link == '/' ? "/" : parent, link, NULL) : NULL;
        char *weak = target ? weak_step(target, links + 1) : NULL;
        if (weak || stat(here, &status) != 0)
            return weak;
        is_open = others_can_write(&status);
        if (is_open && !(status.st_mode & S_ISVTX))
            return g_steal_pointer(&here);
    }
    return NULL;
}

bool folder_check_trust(const char *path, const char *remedy, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *weak = geteuid() == 0 ? weak_step(absolute, 0) : NULL;
    return !weak || refuse(error,
                           "%s: another user controls %s, and could redirect what root writes "
                           "there. Name a folder of root's own with %s.",
                           path, weak, remedy);
}

Scratch *scratch_new_in(const char *parent, GError **error) {
    if (!folder_check_trust(parent, "TMPDIR", error))
        return NULL;
    g_autofree char *relative = g_build_filename(parent, "mitibench-XXXXXX", NULL);
    g_autofree char *path = g_canonicalize_filename(relative, NULL);
    if (g_mkdtemp(path))
        return g_steal_pointer(&path);
    return fail_null(error, "cannot make a folder in %s: %s. Set TMPDIR to a writable one.", parent,
                     g_strerror(errno));
}

Scratch *scratch_new(GError **error) {
    return scratch_new_in(g_get_tmp_dir(), error);
}

// By descriptors, so that a folder swapped for a link meanwhile leads nowhere. Mounts are left.
static void remove_tree(int parent, const char *name, dev_t device) {
    if (unlinkat(parent, name, 0) == 0)
        return;
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    bool is_ours = descriptor >= 0 && fstat(descriptor, &status) == 0 && status.st_dev == device;
    DIR *folder = is_ours ? fdopendir(descriptor) : NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (!text_is(entry->d_name, ".") && !text_is(entry->d_name, ".."))
            remove_tree(descriptor, entry->d_name, device);
    if (folder)
        closedir(folder);
    else if (descriptor >= 0)
        close(descriptor);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void scratch_remove(Scratch *path) {
    struct stat status;
    if (path && lstat(path, &status) == 0)
        remove_tree(AT_FDCWD, path, status.st_dev);
    g_free(path);
}
