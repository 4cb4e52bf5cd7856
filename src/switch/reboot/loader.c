#include "switch/reboot/loader.h"

const Loader *loader_choose(const char *name) {
    static const Loader *const loaders[] = {&systemd_boot_loader, &grub_loader};
    for (size_t i = 0; i < G_N_ELEMENTS(loaders); i++)
        if (name ? text_is(loaders[i]->name, name) : loaders[i]->is_in_use())
            return loaders[i];
    return &kexec_loader;
}

static bool add_if_there(GStrvBuilder *paths, const char *folder, const char *before,
                         const char *middle, const char *after) {
    g_autofree char *path = g_strconcat(folder, "/", before, middle, after, NULL);
    bool there = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (there)
        g_strv_builder_add(paths, path);
    return there;
}

GStrv loader_initrds(const Kernel *kernel, GError **error) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    add_if_there(paths, "/boot", "intel", "-ucode", ".img");
    add_if_there(paths, "/boot", "amd", "-ucode", ".img");
    // Arch names its files after the package, and keeps that name with the modules.
    g_autofree char *record =
        g_build_filename(text_or(kernel->modules, "/nonexistent"), "pkgbase", NULL);
    g_autofree char *package = NULL;
    g_file_get_contents(record, &package, NULL, NULL);
    if (add_if_there(paths, "/boot", "initrd.img-", kernel->release, "") ||
        add_if_there(paths, "/boot", "initramfs-", kernel->release, ".img") ||
        add_if_there(paths, "/boot", "initrd-", kernel->release, "") ||
        (package && add_if_there(paths, "/boot", "initramfs-", g_strstrip(package), ".img")) ||
        !kernel->modules)
        return g_strv_builder_end(paths);
    return refuse_null(error,
                       "kernel %s has no initial RAM disk in /boot. A real boot needs an installed "
                       "kernel; --on guest takes any.",
                       kernel->release);
}

static char *rewrite_entry(const char *path, const char *release, const char *options) {
    g_autofree char *text = NULL;
    if (!g_str_has_suffix(path, ".conf") || strstr(path, ONCE_ENTRY) ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    static const char *const kept[] = {
        "linux",        "initrd",   "devicetree", "devicetree-overlay",
        "architecture", "grub_arg", "grub_users", NULL};
    g_autoptr(GString) entry = g_string_new("title mitibench, once\n");
    bool fits = false;
    FOR_EACH_TAKEN (line, g_strsplit(text, "\n", -1)) {
        g_auto(GStrv) words = text_words(line);
        if (!words[0] || !words[1])
            continue;
        if (g_strv_contains(kept, words[0]))
            g_string_append_printf(entry, "%s\n", line);
        fits |= text_is(words[0], "version")
                    ? text_is(words[1], release)
                    : text_is(words[0], "linux") && g_str_has_suffix(words[1], release);
    }
    g_string_append_printf(entry, "options %s\n", options);
    return fits && strstr(entry->str, "linux") ? g_string_free(g_steal_pointer(&entry), false)
                                               : NULL;
}

char *loader_copy_entry(const char *folder, const char *preferred, const Kernel *kernel,
                        const char *options) {
    g_autofree char *first = preferred ? g_build_filename(folder, preferred, NULL) : NULL;
    char *entry = first ? rewrite_entry(first, kernel->release, options) : NULL;
    g_auto(GStrv) names = folder_names(folder);
    for (GStrv name = names; !entry && *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        entry = rewrite_entry(path, kernel->release, options);
    }
    return entry;
}
