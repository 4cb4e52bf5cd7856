// Writes nothing to disk and skips the firmware. A panic resets into the default entry.
#include "machine/sysroot.h"
#include "switch/reboot/loader.h"

static bool check(GError **error) {
    g_autofree char *program = program_find("kexec");
    if (!program)
        return refuse(error, "kexec is not installed. Install the package kexec-tools.");
    g_autoptr(Sysroot) sysroot = sysroot_live();
    const char *loaded = sysroot_read(sysroot, "/sys/kernel/kexec_loaded");
    if (!loaded || sysroot_number(sysroot, "/proc/sys/kernel/kexec_load_disabled") != 0 ||
        !text_is(text_or(sysroot_read(sysroot, "/proc/sys/kernel/kexec_load_limit_reboot"), "-1"),
                 "-1"))
        return refuse(
            error, "this kernel lacks or forbids kexec. Use --boot-method grub or systemd-boot.");
    return text_is(loaded, "0") ||
           refuse(error, "another kernel is already loaded for kexec. Unload it with 'kexec -u'.");
}

static bool plan(const Kernel *kernel, const char *cmdline, Changes *changes, GError **error) {
    g_auto(GStrv) initrds = check(error) ? loader_initrds(kernel, error) : NULL;
    if (!initrds)
        return false;
    // It takes only one, and the microcode that is loaded stays loaded.
    guint count = g_strv_length(initrds);
    g_autofree char *initrd = count > 0 ? g_strconcat("--initrd=", initrds[count - 1], NULL) : NULL;
    g_autofree char *line = g_strconcat("--command-line=", cmdline, NULL);
    changes_run(changes, ARGUMENTS("kexec", "-a", "-l", kernel->image, line, initrd),
                ARGUMENTS("kexec", "-a", "-u"), NULL);
    return true;
}

const Loader kexec_loader = {.name = "kexec", .plan = plan, .verb = "kexec"};
