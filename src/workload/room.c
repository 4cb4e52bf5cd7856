#include "workload/room.h"

#include "base/text.h"

#include <linux/magic.h>
#include <sys/vfs.h>

char *room_folder(const json_t *options) {
    char *chosen = json_to_bytes(json_object_get(options, "scratch"));
    // Not /tmp, which is often memory.
    return chosen ? chosen : g_strdup(text_or(g_getenv("TMPDIR"), "/var/tmp"));
}

const char *room_of_work(const json_t *recipe, const char *scratch) {
    return json_object_get(recipe, "profile") ? json_text_at(recipe, "inputs") : scratch;
}

char *room_shortage(double bytes, const char *folder, const char *remedy) {
    struct statfs disk;
    if (statfs(folder, &disk) != 0 || disk.f_blocks == 0)
        return NULL;
    double free = (double)disk.f_bavail * (double)disk.f_bsize;
    return bytes > free
               ? g_strdup_printf("it needs %s of disk space, and %s has %s free; make "
                                 "room, or name another folder with %s",
                                 bytes_label(bytes).text, folder, bytes_label(free).text, remedy)
               : NULL;
}

char *room_obstacle(const json_t *recipe, const char *folder) {
    const char *remedy = json_object_get(recipe, "profile") ? "XDG_CACHE_HOME" : "--scratch";
    folder = room_of_work(recipe, folder);
    struct statfs disk;
    if (json_flag_at(recipe, "storage") && statfs(folder, &disk) == 0 &&
        (disk.f_type == TMPFS_MAGIC || (unsigned)disk.f_type == RAMFS_MAGIC))
        return g_strdup_printf("it measures storage, and %s is in memory (tmpfs or ramfs); name a "
                               "folder on a disk with %s",
                               folder, remedy);
    return room_shortage(json_number_at(recipe, "disk"), folder, remedy);
}
