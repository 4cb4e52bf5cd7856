#include "switch/kernel.h"

void kernel_free(Kernel *kernel) {
    g_free(kernel->image);
    g_free(kernel->release);
    g_free(kernel->modules);
    g_free(kernel);
}

static char *image_of_release(const char *root, const char *release) {
    static const char *const places[][2] = {{"/boot/vmlinuz-", ""},
                                            {"/boot/Image-", ""},
                                            {"/usr/lib/modules/", "/vmlinuz"},
                                            {"/lib/modules/", "/vmlinuz"}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_strconcat(root, places[i][0], release, places[i][1], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

bool kernel_is_installed(const char *release) {
    g_autofree char *image = image_of_release("", release);
    return image != NULL;
}

static bool find_in_package(Kernel *kernel, const char *root, GError **error) {
    static const char *const folders[] = {"usr/lib/modules", "lib/modules"};
    for (size_t i = 0; !kernel->image && i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder = g_build_filename(root, folders[i], NULL);
        g_auto(GStrv) releases = folder_names(folder);
        if (g_strv_length(releases) == 1)
            kernel->image = image_of_release(root, *releases);
    }
    return kernel->image ||
           refuse(error, "%s: holds no kernel, or several. Name the image itself.", root);
}

static bool find_image(Kernel *kernel, const char *name, const char *folder, GError **error) {
    g_autofree char *path = name ? g_canonicalize_filename(name, folder) : NULL;
    if (path && g_file_test(path, G_FILE_TEST_IS_DIR))
        return find_in_package(kernel, path, error);
    if (path && g_file_test(path, G_FILE_TEST_EXISTS)) {
        kernel->image = g_steal_pointer(&path);
        return true;
    }
    kernel->release = g_strdup(name ? name : system_release());
    kernel->image = image_of_release("", kernel->release);
    if (!kernel->image && name)
        return refuse(error, "%s: no such file, and no installed kernel has that release", name);
    return kernel->image ||
           refuse(error,
                  "the running kernel's image (%s) is not in /boot. Name one with --kernel; "
                  "'apt-get download linux-image-VERSION' and 'dpkg -x' unpack one without "
                  "installing it.",
                  kernel->release);
}

// An x86 image says which release it is, whatever its file is called.
static char *release_in_header(int fd) {
    enum { MAGIC_AT = 0x202, POINTER_AT = 0x20e, SETUP_AT = 0x200 };
    char magic[4];
    guint16 pointer = 0;
    char version[128] = {0};
    if (pread(fd, magic, sizeof magic, MAGIC_AT) != sizeof magic || memcmp(magic, "HdrS", 4) != 0 ||
        pread(fd, &pointer, sizeof pointer, POINTER_AT) != sizeof pointer ||
        pread(fd, version, sizeof version - 1, SETUP_AT + GUINT16_FROM_LE(pointer)) <= 0)
        return NULL;
    return g_strndup(version, strcspn(version, " "));
}

static char *release_in_path(const char *image) {
    g_autofree char *name = g_path_get_basename(image);
    g_autofree char *folder = g_path_get_dirname(image);
    if (g_str_has_prefix(name, "vmlinu") || g_str_has_prefix(name, "Image"))
        return strchr(name, '-') ? g_strdup(strchr(name, '-') + 1) : g_path_get_basename(folder);
    return NULL;
}

static bool find_release(Kernel *kernel, GError **error) {
    int fd = open(kernel->image, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        const char *cause = g_strerror(errno);
        g_autofree char *name = g_path_get_basename(kernel->image);
        return refuse(error,
                      "%s: cannot read it: %s. Make a copy with 'sudo install -m 644 %s ~/%s', and "
                      "add '--kernel ~/%s'.",
                      kernel->image, cause, kernel->image, name, name);
    }
    char *release = release_in_header(fd);
    close(fd);
    if (!release)
        release = release_in_path(kernel->image);
    g_free(kernel->release);
    kernel->release = release;
    return release ||
           refuse(
               error,
               "%s: not a kernel image. Name a vmlinuz file, or the folder of an unpacked package.",
               kernel->image);
}

static char *find_modules(const Kernel *kernel) {
    FOR_EACH_OF (each, "../../lib/modules", "../../usr/lib/modules", "../..", "/lib/modules") {
        g_autofree char *parent = g_canonicalize_filename(each, kernel->image);
        g_autofree char *folder = g_build_filename(parent, kernel->release, NULL);
        g_autofree char *tree = g_build_filename(folder, "kernel", NULL);
        if (g_file_test(tree, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&folder);
    }
    return NULL;
}

Kernel *kernel_find(const char *name, const char *folder, GError **error) {
    g_autoptr(Kernel) kernel = g_new0(Kernel, 1);
    if (!find_image(kernel, name, folder, error) || !find_release(kernel, error))
        return NULL;
    kernel->modules = find_modules(kernel);
    return g_steal_pointer(&kernel);
}
