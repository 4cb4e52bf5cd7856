#include "machine/cpu.h"

#include "base/cpus.h"
#include "base/system.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

GArray *cpu_list_parse(const char *text) {
    g_autoptr(GArray) cpus = g_array_new(false, false, sizeof(int));
    g_auto(GStrv) ranges = g_strsplit(text ? text : "", ",", -1);
    for (GStrv range = ranges; *range; range++) {
        g_auto(GStrv) ends = g_strsplit(g_strstrip(*range), "-", 2);
        guint64 first = 0;
        guint64 last = 0;
        if (!ends[0] || !g_ascii_string_to_unsigned(ends[0], 10, 0, MAX_CPUS - 1, &first, NULL) ||
            !g_ascii_string_to_unsigned(ends[ends[1] ? 1 : 0], 10, first, MAX_CPUS - 1, &last,
                                        NULL) ||
            cpus->len + (last - first) >= MAX_CPUS)
            return NULL;
        for (int cpu = (int)first; cpu <= (int)last; cpu++)
            g_array_append_val(cpus, cpu);
    }
    return cpus->len > 0 ? g_steal_pointer(&cpus) : NULL;
}

// arm64 kernels give numbers in place of a model name.
static char *arm_core_name(const char *block) {
    static const struct {
        int implementer, part;
        const char *name;
    } cores[] = {
        {0x41, 0xd03, "Cortex-A53"},  {0x41, 0xd05, "Cortex-A55"},  {0x41, 0xd07, "Cortex-A57"},
        {0x41, 0xd08, "Cortex-A72"},  {0x41, 0xd09, "Cortex-A73"},  {0x41, 0xd0a, "Cortex-A75"},
        {0x41, 0xd0b, "Cortex-A76"},  {0x41, 0xd0c, "Neoverse-N1"}, {0x41, 0xd0d, "Cortex-A77"},
        {0x41, 0xd40, "Neoverse-V1"}, {0x41, 0xd41, "Cortex-A78"},  {0x41, 0xd44, "Cortex-X1"},
        {0x41, 0xd46, "Cortex-A510"}, {0x41, 0xd47, "Cortex-A710"}, {0x41, 0xd48, "Cortex-X2"},
        {0x41, 0xd49, "Neoverse-N2"}, {0x41, 0xd4d, "Cortex-A715"}, {0x41, 0xd4e, "Cortex-X3"},
        {0x41, 0xd4f, "Neoverse-V2"}, {0x41, 0xd80, "Cortex-A520"}, {0x41, 0xd81, "Cortex-A720"},
        {0x41, 0xd82, "Cortex-X4"},   {0x41, 0xd84, "Neoverse-V3"}, {0x41, 0xd85, "Cortex-X925"},
        {0x41, 0xd87, "Cortex-A725"}, {0x46, 0x001, "A64FX"},       {0x48, 0xd01, "Kunpeng-920"},
        {0xc0, 0xac3, "Ampere-1"},
    };
    g_autofree char *implementer = field_of(block, "CPU implementer");
    g_autofree char *part = field_of(block, "CPU part");
    if (!implementer || !part)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(cores); i++)
        if (cores[i].implementer == strtol(implementer, NULL, 0) &&
            cores[i].part == strtol(part, NULL, 0))
            return g_strdup(cores[i].name);
    return g_strdup_printf("arm %s part %s", implementer, part);
}

static char *model_in(const char *block) {
    static const char *const keys[] = {"model name", "Model Name", "cpu", "uarch", "vendor_id"};
    char *model = arm_core_name(block);
    for (size_t i = 0; !model && i < G_N_ELEMENTS(keys); i++)
        model = field_of(block, keys[i]);
    g_auto(GStrv) words = text_words(model);
    g_free(model);
    return *words ? g_strjoinv(" ", words) : NULL;
}

// Processor number, as text → model.
static json_t *models_by_cpu(const char *cpuinfo) {
    json_t *models = json_object();
    g_auto(GStrv) blocks = g_strsplit(text_or(cpuinfo, ""), "\n\n", -1);
    for (GStrv block = blocks; *block; block++) {
        g_autofree char *number = field_of(*block, "processor");
        json_take_text(models, text_or(number, "any"), model_in(*block));
    }
    return models;
}

static char *join_distinct(json_t *models) {
    g_autoptr(json_t) distinct = json_array();
    const char *cpu = NULL;
    json_t *model = NULL;
    json_object_foreach (models, cpu, model)
        if (json_array_size(distinct) < 8)
            json_add_text_once(distinct, json_string_value(model));
    return json_array_size(distinct) > 0 ? json_join(distinct, " + ") : NULL;
}

static json_t *count_or_null(size_t count) {
    return count > 0 ? json_integer((json_int_t)count) : json_null();
}

static void add_topology(json_t *cpu, Sysroot *sysroot, const json_t *models) {
    g_autoptr(GArray) online = cpu_list_parse(sysroot_read(sysroot, CPU_FOLDER "/online"));
    g_autoptr(json_t) cores = json_object();
    // Phones report each cluster as a package, so sockets are counted per model, as lscpu does.
    g_autoptr(json_t) packages_by_model = json_object();
    size_t sockets = 0;
    for (guint i = 0; online && i < online->len; i++) {
        int number = g_array_index(online, int, i);
        const char *core =
            sysroot_read(sysroot, CPU_FOLDER "/cpu%d/topology/thread_siblings_list", number);
        const char *package =
            sysroot_read(sysroot, CPU_FOLDER "/cpu%d/topology/core_siblings_list", number);
        if (!core || !package)
            continue;
        json_object_set_new(cores, core, json_true());
        g_autofree char *key = g_strdup_printf("%d", number);
        const char *model = text_or(json_text_at(models, key), "");
        if (!json_object_get(packages_by_model, model))
            json_object_set_new(packages_by_model, model, json_object());
        json_t *packages = json_object_get(packages_by_model, model);
        json_object_set_new(packages, package, json_true());
        sockets = MAX(sockets, json_object_size(packages));
    }
    json_object_set_new(cpu, "threads", count_or_null(online ? online->len : 0));
    json_object_set_new(cpu, "cores", count_or_null(json_object_size(cores)));
    json_object_set_new(cpu, "sockets", count_or_null(sockets));
}

static char *live_architecture(const char *name) {
    (void)name;
    return g_strdup(system_architecture());
}

static const char *cpu_architecture(Sysroot *sysroot, const char *cpuinfo) {
    // For captures made by other tools, which hold no record of it.
    static const char *const clues[][2] = {
        {" lm ", "x86_64"},    {"CPU architecture: 8", "aarch64"},
        {"IBM/S390", "s390x"}, {": rv64", "riscv64"},
        {": POWER", "ppc64"},  {"Loongson", "loongarch64"},
    };
    const char *architecture = sysroot_probe(sysroot, "architecture", live_architecture);
    for (size_t i = 0; !architecture && i < G_N_ELEMENTS(clues); i++)
        if (text_has(cpuinfo, clues[i][0]))
            architecture = clues[i][1];
    return architecture;
}

char *cpu_microcode(Sysroot *sysroot, const char *cpuinfo) {
    char *revision = field_of(cpuinfo, "microcode");
    return revision ? revision
                    : g_strdup(sysroot_read(sysroot, CPU_FOLDER "/cpu0/microcode/version"));
}

bool cpu_has_flag(const char *cpuinfo, const char *flag) {
    g_autofree char *line = field_of(cpuinfo, "flags");
    g_auto(GStrv) flags = text_words(line);
    return g_strv_contains((const char *const *)flags, flag);
}

json_t *cpu_describe(Sysroot *sysroot) {
    const char *cpuinfo = sysroot_read(sysroot, "/proc/cpuinfo");
    g_autoptr(json_t) models = models_by_cpu(cpuinfo);
    g_autofree char *model = join_distinct(models);
    g_autofree char *microcode = cpu_microcode(sysroot, cpuinfo);
    json_t *cpu =
        json_pack("{ss? ss?}", "model", model, "architecture", cpu_architecture(sysroot, cpuinfo));
    add_topology(cpu, sysroot, models);
    long kilohertz = sysroot_number(sysroot, CPU_FOLDER "/cpu0/cpufreq/cpuinfo_max_freq");
    json_object_update_new(
        cpu, json_pack("{ss? so ss? ss? ss?}", "microcode", microcode, "max_mhz",
                       count_or_null((size_t)MAX(kilohertz, 0) / 1000), "governor",
                       sysroot_read(sysroot, CPU_FOLDER "/cpu0/cpufreq/scaling_governor"),
                       "scaling_driver",
                       sysroot_read(sysroot, CPU_FOLDER "/cpu0/cpufreq/scaling_driver"), "smt",
                       sysroot_read(sysroot, CPU_FOLDER "/smt/control")));
    return cpu;
}

static char *live_hypervisor_signature(const char *name) {
    (void)name;
    unsigned signature[4] = {0};
#ifdef __x86_64__
    __cpuid(0x40000000, signature[0], signature[1], signature[2], signature[3]);
#endif
    return g_strndup((const char *)(signature + 1), 3 * sizeof *signature);
}

bool cpu_is_emulated(Sysroot *sysroot) {
    return text_is(sysroot_probe(sysroot, "hypervisor", live_hypervisor_signature), "TCGTCGTCGTCG");
}

char *cpu_short_name(const char *model) {
    g_autoptr(GRegex) noise = g_regex_new("\\((R|TM)\\)|\\b(CPU|Processor|Intel|AMD|\\d+th "
                                          "Gen|\\w+-Core)\\b|(@| with | w/ |, ).*|[()]",
                                          G_REGEX_CASELESS, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(noise, text_or(model, ""), -1, 0, " ", 0, NULL);
    g_auto(GStrv) words = text_words(bare);
    return *words ? g_strjoinv(" ", words) : g_strdup("machine");
}
