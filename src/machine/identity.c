#include "machine/identity.h"

#define OWNER MachineIdentity
const Codec machine_identity_codec =
    CODEC(FIELD(system), FIELD(machine), FIELD(boot), FIELD(cpu), FIELD(threads), FIELD(emulated),
          FIELD(facts, .inner = &facts_codec));

static char *machine_key(Sysroot *sysroot, const Cpu *cpu) {
    g_autoptr(GBytes) id = sysroot_read_private(sysroot, "/etc/machine-id");
    g_autofree char *traits = g_strjoin("\n", "mitibench", id ? g_bytes_get_data(id, NULL) : "",
                                        text_or(cpu->model, ""), NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, traits, -1);
    return g_strndup(digest, 16);
}

MachineIdentity *machine_identify(bool with_facts) {
    g_autoptr(Sysroot) sysroot = sysroot_live();
    g_autoptr(Cpu) cpu = cpu_describe(sysroot);
    MachineIdentity identity = {
        .system = cpu_short_name(cpu->model),
        .machine = machine_key(sysroot, cpu),
        .boot = g_strdup(sysroot_read(sysroot, "/proc/sys/kernel/random/boot_id")),
        .cpu = g_strdup(cpu->model),
        .threads = cpu->threads,
        .emulated = cpu_is_emulated(sysroot),
        .facts = with_facts ? facts_describe(sysroot, cpu) : NULL,
    };
    return record_adopt(&machine_identity_codec, &identity);
}
