#include "machine/components.h"

static char *chosen_scheduler(Sysroot *sysroot, const char *disk) {
    const char *choices = sysroot_read(sysroot, "/sys/block/%s/queue/scheduler", disk);
    char *chosen = choice_in(choices);
    return chosen ? chosen : g_strdup(choices);
}

static void describe_disks(Sysroot *sysroot, TextMap *hardware, TextMap *details) {
    g_autoptr(Texts) names = texts_new();
    GString *schedulers = g_string_new("");
    FOR_EACH_TAKEN (disk, sysroot_list(sysroot, "/sys/block")) {
        // Loop, RAM and mapped devices have no hardware behind them.
        if (!sysroot_exists(sysroot, "/sys/block/%s/device/uevent", disk))
            continue;
        double gigabytes = (double)sysroot_number(sysroot, "/sys/block/%s/size", disk) * 512 / 1e9;
        if (gigabytes <= 0)
            continue;
        const char *model = sysroot_read(sysroot, "/sys/block/%s/device/model", disk);
        g_autofree char *name =
            g_strdup_printf("%.*fGB %s", gigabytes < 10 ? 1 : 0, gigabytes, text_or(model, "disk"));
        texts_add(names, name);
        g_autofree char *scheduler = chosen_scheduler(sysroot, disk);
        if (scheduler)
            text_append_item(schedulers, ", ", "%s: %s", disk, scheduler);
    }
    text_map_take(hardware, "Disk", devices_summary(names));
    text_map_take(details, "disk-scheduler", text_finish(schedulers));
}

// Options whose values are paths, addresses or names identify the machine.
static char *public_options(const char *options) {
    GString *kept = g_string_new("");
    FOR_EACH_TAKEN (option, g_strsplit(options, ",", -1))
        if (!g_regex_match_simple(
                "[/\"@]|^(\\w*addr|user\\w*|domain|unc|name|secret|fsid)=", option, G_REGEX_RAW, 0))
            text_append_item(kept, ",", "%s", option);
    return g_string_free(kept, false);
}

static bool contains_folder(const char *mount_point, const char *folder) {
    size_t length = strlen(mount_point);
    return g_str_has_prefix(folder, mount_point) &&
           (length == 1 || folder[length] == '/' || folder[length] == '\0');
}

enum { POINT = 1, TYPE, OPTIONS };

// Its line of the table of mounts, in fields; NULL when there is none.
static GStrv mount_of(Sysroot *sysroot, const char *folder) {
    g_autoptr(GBytes) table = sysroot_read_private(sysroot, "/proc/mounts");
    GStrv nearest = NULL;
    FOR_EACH_TAKEN (line, g_strsplit(table ? g_bytes_get_data(table, NULL) : "", "\n", -1)) {
        g_auto(GStrv) fields = text_words(line);
        if (g_strv_length(fields) <= OPTIONS)
            continue;
        g_autofree char *point = g_strcompress(fields[POINT]);
        if (contains_folder(point, folder) &&
            (!nearest || strlen(fields[POINT]) >= strlen(nearest[POINT]))) {
            g_strfreev(nearest);
            nearest = g_steal_pointer(&fields);
        }
    }
    return nearest;
}

char *storage_file_system_of(const char *folder) {
    g_autoptr(Sysroot) sysroot = sysroot_live();
    g_autofree char *real = realpath(folder, NULL);
    g_auto(GStrv) mount = real ? mount_of(sysroot, real) : NULL;
    return g_strdup(mount ? mount[TYPE] : "unknown");
}

static void describe_working_folder(Sysroot *sysroot, TextMap *software, TextMap *details) {
    g_autofree char *folder = sysroot_is_live(sysroot) ? g_get_current_dir() : g_strdup("/");
    g_auto(GStrv) nearest = mount_of(sysroot, folder);
    if (!nearest)
        return;
    g_autofree char *options = public_options(nearest[OPTIONS]);
    text_map_put(software, "File-System", nearest[TYPE]);
    text_map_put(details, "disk-mount-options", options);
    g_autofree char *line = g_strdup_printf("none / %s %s 0 0\n", nearest[TYPE], options);
    sysroot_keep(sysroot, "/proc/mounts", line, strlen(line));
}

void storage_describe(Sysroot *sysroot, TextMap *hardware, TextMap *software, TextMap *details) {
    describe_disks(sysroot, hardware, details);
    describe_working_folder(sysroot, software, details);
}
