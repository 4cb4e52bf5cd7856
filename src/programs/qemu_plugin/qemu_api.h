// The part of QEMU's plugin interface that we use. Debian ships no header for it.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

typedef uint64_t PluginId;
typedef struct Block Block;
typedef struct Instruction Instruction;
typedef void Callback(unsigned cpu, void *data);
enum { READS_NO_REGISTERS = 0 };

extern EXPORTED int qemu_plugin_version;
EXPORTED int qemu_plugin_install(PluginId id, const void *about, int argc, char **argv);

// Version 7 calls back with (block, data). Earlier ones take no data, and pass (id, block).
void qemu_plugin_register_vcpu_tb_trans_cb(PluginId id, void (*translated)(void *, void *),
                                           void *data);
void qemu_plugin_register_vcpu_tb_exec_cb(Block *block, Callback *callback, int flags, void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(Instruction *instruction, Callback *callback, int flags,
                                            void *data);
size_t qemu_plugin_tb_n_insns(const Block *block);
uint64_t qemu_plugin_tb_vaddr(const Block *block);
Instruction *qemu_plugin_tb_get_insn(const Block *block, size_t index);
size_t qemu_plugin_insn_size(const Instruction *instruction);
// Version 3 copies the bytes. Earlier ones take only the first argument, and return their address.
uintptr_t qemu_plugin_insn_data(const Instruction *instruction, void *bytes, size_t room);
