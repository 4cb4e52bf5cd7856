#include "machine/facts.h"

#include "machine/components.h"

#define DMI_FOLDER "/sys/class/dmi/id"

#define OWNER Facts
const Codec facts_codec = CODEC(FIELD(hardware, .always = true), FIELD(software, .always = true),
                                FIELD(details, .always = true), FIELD(identifier),
                                KEYED("virtual", is_virtual, .always = true), FIELD(cpu),
                                FIELD(host, .inner = &state_codec), FIELD(user), FIELD(date),
                                FIELD(client), FIELD(notes), FIELD(price));

TextMap *facts_section(const Facts *facts, FactSection section) {
    return (TextMap *const[]){facts->hardware, facts->software, facts->details}[section];
}

const char *const *facts_keys(FactSection section) {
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
    return (const char *const *const[]){hardware, software, details}[section];
}

char *facts_heading(const char *key) {
    char *heading = g_strdelimit(g_strdup(key), g_ascii_islower(*key) ? "-_" : "", ' ');
    int capitals = g_str_has_prefix(heading, "cpu ") ? 3 : 1;
    for (int i = 0; i < capitals && heading[i]; i++)
        heading[i] = g_ascii_toupper(heading[i]);
    return heading;
}

static char *processor(const Cpu *cpu) {
    const char *model = text_or(cpu->model, "unknown");
    GString *text = g_string_new("");
    if (cpu->sockets > 1)
        g_string_printf(text, "%d x ", cpu->sockets);
    g_string_append(text, model);
    if (cpu->max_mhz > 0 && !strchr(model, '@'))
        g_string_append_printf(text, " @ %.2fGHz", cpu->max_mhz / 1000.0);
    if (cpu->cores > 0 && cpu->threads > cpu->cores)
        g_string_append_printf(text, " (%d Core%s / %d Threads)", cpu->cores,
                               text_plural((size_t)cpu->cores), cpu->threads);
    else if (cpu->cores > 0)
        g_string_append_printf(text, " (%d Core%s)", cpu->cores, text_plural((size_t)cpu->cores));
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

bool facts_find_virtual(Sysroot *sysroot) {
    g_autofree char *host = hypervisor(sysroot);
    return host != NULL;
}

static const char *container(Sysroot *sysroot) {
    if (sysroot_exists(sysroot, "/.dockerenv"))
        return "docker";
    if (sysroot_exists(sysroot, "/run/.containerenv"))
        return "podman";
    return sysroot_read(sysroot, "/run/systemd/container");
}

static void describe_system(Sysroot *sysroot, const Cpu *cpu, const char *host, TextMap *software) {
    text_map_take(software, "OS", operating_system(sysroot));
    const char *release = sysroot_read(sysroot, "/proc/sys/kernel/osrelease");
    if (release)
        text_map_take(software, "Kernel",
                      g_strdup_printf("%s (%s)", release, text_or(cpu->architecture, "unknown")));
    GString *layers = g_string_new(host);
    const char *box = container(sysroot);
    if (box)
        text_append_item(layers, " + ", "%s", box);
    text_map_take(software, "System Layer", text_finish(layers));
}

static void describe_tuning(Sysroot *sysroot, const Cpu *cpu, TextMap *details) {
    text_map_put(details, "cpu-microcode", cpu->microcode);
    if (cpu->governor)
        text_map_take(details, "cpu-scaling-governor",
                      g_strjoin(" ", text_or(cpu->scaling_driver, "unknown"), cpu->governor, NULL));
    g_autofree char *huge_pages =
        choice_in(sysroot_read(sysroot, "/sys/kernel/mm/transparent_hugepage/enabled"));
    if (huge_pages)
        text_map_take(details, "kernel-extra-details",
                      g_strconcat("Transparent Huge Pages: ", huge_pages, NULL));
}

Facts *facts_describe(Sysroot *sysroot, const Cpu *cpu) {
    g_autoptr(Facts) found = record_new(&facts_codec);
    text_map_take(found->hardware, "Processor", processor(cpu));
    text_map_take(found->hardware, "Motherboard", motherboard(sysroot));
    text_map_take(found->hardware, "Memory", memory(sysroot));
    pci_describe(sysroot, found->hardware);
    storage_describe(sysroot, found->hardware, found->software, found->details);
    display_describe(sysroot, found->hardware, found->software);
    toolchain_describe(sysroot, found->software, found->details);
    g_autofree char *host = hypervisor(sysroot);
    describe_system(sysroot, cpu, host, found->software);
    describe_tuning(sysroot, cpu, found->details);

    Facts *ordered = record_new(&facts_codec);
    ordered->is_virtual = host != NULL;
    for (FactSection section = 0; section < FACT_SECTIONS; section++)
        for (const char *const *key = facts_keys(section); *key; key++)
            text_map_put(facts_section(ordered, section), *key,
                         map_get(facts_section(found, section), *key));
    return ordered;
}
