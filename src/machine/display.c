#include "machine/components.h"

#define DRM_FOLDER "/sys/class/drm"

enum { EDID_SIZE = 128, FIRST_DESCRIPTOR = 54, DESCRIPTOR_SIZE = 18, DESCRIPTOR_TEXT = 5 };

// EDID holds serial numbers, so only the descriptor with the name is kept.
static char *monitor_name(Sysroot *sysroot, const char *connector) {
    static const guint8 name_tag[] = {0, 0, 0, 0xfc};
    g_autofree char *path = g_strdup_printf(DRM_FOLDER "/%s/edid", connector);
    g_autoptr(GBytes) bytes = sysroot_read_private(sysroot, path);
    if (!bytes || g_bytes_get_size(bytes) < EDID_SIZE)
        return NULL;
    const char *edid = g_bytes_get_data(bytes, NULL);
    for (int at = FIRST_DESCRIPTOR; at + DESCRIPTOR_SIZE < EDID_SIZE; at += DESCRIPTOR_SIZE) {
        if (memcmp(edid + at, name_tag, sizeof name_tag) != 0)
            continue;
        char kept[EDID_SIZE] = {0};
        memcpy(kept + at, edid + at, DESCRIPTOR_SIZE);
        sysroot_keep(sysroot, path, kept, sizeof kept);
        return g_strstrip(
            g_strndup(edid + at + DESCRIPTOR_TEXT, DESCRIPTOR_SIZE - DESCRIPTOR_TEXT));
    }
    return NULL;
}

static void describe_outputs(Sysroot *sysroot, TextMap *hardware, TextMap *software) {
    g_auto(GStrv) entries = sysroot_list(sysroot, DRM_FOLDER);
    g_autoptr(Texts) monitors = texts_new();
    g_autoptr(Texts) resolutions = texts_new();
    g_autoptr(Texts) drivers = texts_new();
    for (GStrv entry = entries; *entry; entry++) {
        if (!g_str_has_prefix(*entry, "card"))
            continue;
        if (!strchr(*entry, '-')) {
            g_autofree char *driver =
                field_of(sysroot_read(sysroot, DRM_FOLDER "/%s/device/uevent", *entry), "DRIVER");
            if (driver)
                texts_add_once(drivers, driver);
        } else if (text_is(sysroot_read(sysroot, DRM_FOLDER "/%s/status", *entry), "connected")) {
            g_autofree char *name = monitor_name(sysroot, *entry);
            texts_add(monitors, text_or(name, "unnamed monitor"));
            g_auto(GStrv) modes = text_words(sysroot_read(sysroot, DRM_FOLDER "/%s/modes", *entry));
            if (*modes)
                texts_add(resolutions, *modes);
        }
    }
    text_map_take(hardware, "Monitor", devices_summary(monitors));
    text_map_take(software, "Display Driver", devices_summary(drivers));
    text_map_take(software, "Screen Resolution", devices_summary(resolutions));
}

static char *live_desktop(const char *name) {
    (void)name;
    return g_strdup(text_or(g_getenv("XDG_CURRENT_DESKTOP"), g_getenv("DESKTOP_SESSION")));
}

static char *live_display_server(const char *name) {
    (void)name;
    if (g_getenv("WAYLAND_DISPLAY"))
        return g_strdup("Wayland");
    return g_getenv("DISPLAY") ? g_strdup("X Server") : NULL;
}

static char *live_opengl(const char *name) {
    (void)name;
    // A display on another host is not ours to contact, and would describe that host.
    if (!g_str_has_prefix(text_or(g_getenv("DISPLAY"), ""), ":"))
        return NULL;
    g_autofree char *output = NULL;
    program_run(ARGUMENTS("timeout", "5", "glxinfo", "-B"), &output, NULL);
    return field_of(output, "OpenGL version string");
}

void display_describe(Sysroot *sysroot, TextMap *hardware, TextMap *software) {
    text_map_put(software, "Desktop", sysroot_probe(sysroot, "desktop", live_desktop));
    text_map_put(software, "Display Server",
                 sysroot_probe(sysroot, "display-server", live_display_server));
    text_map_put(software, "OpenGL", sysroot_probe(sysroot, "opengl", live_opengl));
    describe_outputs(sysroot, hardware, software);
}
