#include "machine/facts.h"

#include "base/text.h"
#include "machine/cpu.h"
#include "machine/display.h"
#include "machine/pci.h"
#include "machine/storage.h"
#include "machine/toolchain.h"

#include <stdlib.h>
#include <string.h>

#define DMI_FOLDER "/sys/class/dmi/id"

const char *const *facts_keys(const char *section) {
    static const char *const hardware[] = {"Processor", "Motherboard", "Chipset", "Memory",  "Disk",
                                           "Graphics",  "Audio",       "Monitor", "Network", NULL};
    static const char *const software[] = {
        "OS",     "Kernel",   "Desktop",     "Display Server",    "Display Driver",
        "OpenGL", "Compiler", "File-System", "Screen Resolution", "System Layer",
        NULL};
    static const char *const details[] = {"cpu-microcode",
                                          "cpu-scaling-governor",
                                          "kernel-extra-details",
                                          "disk-scheduler",
                                          "disk-mount-options",
                                          "compiler-configuration",
                                          "java",
                                          "python",
                                          "environment-variables",
                                          NULL};
    if (text_is(section, "hardware"))
        return hardware;
    return text_is(section, "software") ? software : details;
}

char *facts_heading(const char *key) {
    char *heading = g_strdelimit(g_strdup(key), g_ascii_islower(*key) ? "-_" : "", ' ');
    int capitals = g_str_has_prefix(heading, "cpu ") ? 3 : 1;
    for (int i = 0; i < capitals && heading[i]; i++)
        heading[i] = g_ascii_toupper(heading[i]);
    return heading;
}

static char *processor(const json_t *cpu) {
    json_int_t sockets = json_integer_at(cpu, "sockets");
    json_int_t cores = json_integer_at(cpu, "cores");
    json_int_t threads = json_integer_at(cpu, "threads");
    const char *model = text_or(json_text_at(cpu, "model"), "unknown");
    GString *text = g_string_new("");
    if (sockets > 1)
        g_string_printf(text, "%d x ", (int)sockets);
    g_string_append(text, model);
    if (json_integer_at(cpu, "max_mhz") > 0 && !strchr(model, '@'))
        g_string_append_printf(text, " @ %.2fGHz", json_number_at(cpu, "max_mhz") / 1000);
    if (cores > 0 && threads > cores)
        g_string_append_printf(text, " (%d Core%s / %d Threads)", (int)cores,
                               text_plural((size_t)cores), (int)threads);
    else if (cores > 0)
        g_string_append_printf(text, " (%d Core%s)", (int)cores, text_plural((size_t)cores));
    return g_string_free(text, false);
}

static char *motherboard(Sysroot *sysroot) {
    const char *maker = sysroot_read(sysroot, DMI_FOLDER "/board_vendor");
    const char *name = sysroot_read(sysroot, DMI_FOLDER "/board_name");
    if (!name) {
        maker = sysroot_read(sysroot, DMI_FOLDER "/sys_vendor");
        name = text_or(sysroot_read(sysroot, DMI_FOLDER "/product_name"),
                       sysroot_read(sysroot, "/sys/firmware/devicetree/base/model"));
    }
    const char *bios = sysroot_read(sysroot, DMI_FOLDER "/bios_version");
    GString *text = g_string_new(maker);
    if (name)
        text_append_item(text, " ", "%s", name);
    if (bios)
        text_append_item(text, " ", "(%s BIOS)", bios);
    return text_finish(text);
}

static char *memory(Sysroot *sysroot) {
    g_autofree char *total = field_of(sysroot_read(sysroot, "/proc/meminfo"), "MemTotal");
    double mebibytes = total ? g_ascii_strtod(total, NULL) / 1024 : 0;
    if (mebibytes >= 4096)
        return g_strdup_printf("%.0fGB", mebibytes / 1024);
    return mebibytes > 0 ? g_strdup_printf("%.0fMB", mebibytes) : NULL;
}

static char *operating_system(Sysroot *sysroot) {
    const char *release = sysroot_read(sysroot, "/etc/os-release");
    g_autofree char *quoted =
        field_of(release ? release : sysroot_read(sysroot, "/usr/lib/os-release"), "PRETTY_NAME");
    return quoted ? g_shell_unquote(quoted, NULL) : NULL;
}

static char *hypervisor(Sysroot *sysroot) {
    const char *cpuinfo = sysroot_read(sysroot, "/proc/cpuinfo");
    char *mainframe = field_of(sysroot_read(sysroot, "/proc/sysinfo"), "VM00 Control Program");
    if (mainframe)
        return mainframe;
    if (cpu_is_emulated(sysroot))
        return g_strdup("QEMU emulation");
    static const char *const clues[][2] = {
        {"VMware", "VMware"},  {"innotek", "VirtualBox"},
        {"hyperv", "Hyper-V"}, {"Parallels", "Parallels"},
        {"xen", "Xen"},        {"kvm-clock", "KVM"},
        {"QEMU", "QEMU"},
    };
    g_autofree char *traces = g_strjoin(
        " ", text_or(sysroot_read(sysroot, DMI_FOLDER "/sys_vendor"), ""),
        text_or(sysroot_read(sysroot, "/sys/hypervisor/type"), ""),
        text_or(sysroot_read(sysroot,
                             "/sys/devices/system/clocksource/clocksource0/available_clocksource"),
                ""),
        NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(clues); i++)
        if (strstr(traces, clues[i][0]))
            return g_strdup(clues[i][1]);
    return cpu_has_flag(cpuinfo, "hypervisor") ? g_strdup("unnamed hypervisor") : NULL;
}

static const char *container(Sysroot *sysroot) {
    if (sysroot_exists(sysroot, "/.dockerenv"))
        return "docker";
    if (sysroot_exists(sysroot, "/run/.containerenv"))
        return "podman";
    return sysroot_read(sysroot, "/run/systemd/container");
}

static void describe_system(Sysroot *sysroot, const json_t *cpu, const char *host,
                            json_t *software) {
    json_take_text(software, "OS", operating_system(sysroot));
    const char *release = sysroot_read(sysroot, "/proc/sys/kernel/osrelease");
    if (release)
        json_take_text(software, "Kernel",
                       g_strdup_printf("%s (%s)", release,
                                       text_or(json_text_at(cpu, "architecture"), "unknown")));
    GString *layers = g_string_new(host);
    const char *box = container(sysroot);
    if (box)
        text_append_item(layers, " + ", "%s", box);
    json_take_text(software, "System Layer", text_finish(layers));
}

static void describe_tuning(Sysroot *sysroot, const json_t *cpu, json_t *details) {
    json_put_text(details, "cpu-microcode", json_text_at(cpu, "microcode"));
    if (json_text_at(cpu, "governor"))
        json_take_text(details, "cpu-scaling-governor",
                       g_strjoin(" ", text_or(json_text_at(cpu, "scaling_driver"), "unknown"),
                                 json_text_at(cpu, "governor"), NULL));
    g_autofree char *huge_pages =
        choice_in(sysroot_read(sysroot, "/sys/kernel/mm/transparent_hugepage/enabled"));
    if (huge_pages)
        json_take_text(details, "kernel-extra-details",
                       g_strconcat("Transparent Huge Pages: ", huge_pages, NULL));
}

static json_t *in_order(const char *section, json_t *found) {
    json_t *ordered = json_object();
    for (const char *const *key = facts_keys(section); *key; key++)
        json_put_text(ordered, *key, json_text_at(found, *key));
    return ordered;
}

json_t *facts_describe(Sysroot *sysroot, const json_t *cpu) {
    g_autoptr(json_t) hardware = json_object();
    g_autoptr(json_t) software = json_object();
    g_autoptr(json_t) details = json_object();
    json_take_text(hardware, "Processor", processor(cpu));
    json_take_text(hardware, "Motherboard", motherboard(sysroot));
    json_take_text(hardware, "Memory", memory(sysroot));
    pci_describe(sysroot, hardware);
    storage_describe(sysroot, hardware, software, details);
    display_describe(sysroot, hardware, software);
    toolchain_describe(sysroot, software, details);
    g_autofree char *host = hypervisor(sysroot);
    describe_system(sysroot, cpu, host, software);
    describe_tuning(sysroot, cpu, details);
    return json_pack("{so so so sb}", "hardware", in_order("hardware", hardware), "software",
                     in_order("software", software), "details", in_order("details", details),
                     "virtual", host != NULL);
}

char *facts_machine_key(Sysroot *sysroot, const json_t *cpu) {
    g_autoptr(GBytes) id = sysroot_read_private(sysroot, "/etc/machine-id");
    g_autofree char *traits = g_strjoin("\n", "mitibench", id ? g_bytes_get_data(id, NULL) : "",
                                        text_or(json_text_at(cpu, "model"), ""), NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, traits, -1);
    return g_strndup(digest, 16);
}
