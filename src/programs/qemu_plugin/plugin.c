// A QEMU plugin that counts the work of a one-CPU guest's kernel between two marks.
#include "base/kernel_counts.h"
#include "programs/qemu_plugin/qemu_api.h"
#include "programs/qemu_plugin/x86.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// QEMU does not say when it drops a block, so these last as long as it does.
typedef struct {
    uint64_t address, instructions;
    uint64_t marks_seen; // `place` is out of date unless this is `marks`
    CountedPlace *place;
} KernelBlock;

static CountsPage *page;
static uint64_t marks;
static CountedPlace *running; // NULL in user code
static bool is_counting;
static bool in_user_code;
// The timer's ticks follow the clock and not the work, so they are left out.
static bool in_timer;

int qemu_plugin_version = 1;

// QEMU refuses a version that is too old or too new for it, and reads ours once we are loaded.
__attribute__((constructor)) static void choose_version(void) {
    if (dlsym(RTLD_DEFAULT, "qemu_plugin_scoreboard_new"))
        qemu_plugin_version = 2;
    if (dlsym(RTLD_DEFAULT, "qemu_plugin_register_vcpu_tb_exec_cond_cb"))
        qemu_plugin_version = 3;
    // Version 7 brought no new function to know it by.
    page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, COUNTS_PAGE_FD, 0);
    if (page != MAP_FAILED && page->has_interface_7)
        qemu_plugin_version = 7;
}

static void add(CountKind kind, uint64_t amount) {
    if (!is_counting || in_timer)
        return;
    page->counts[kind] += amount;
    if (running)
        running->counts[kind] += amount;
}

static CountedPlace *place_of(KernelBlock *block) {
    if (block->marks_seen == marks)
        return block->place;
    block->marks_seen = marks;
    block->place =
        page->place_count < MAX_COUNTED_PLACES ? &page->places[page->place_count++] : NULL;
    if (block->place)
        *block->place = (CountedPlace){.address = block->address};
    return block->place;
}

static void on_user_block(unsigned cpu, void *unused) {
    (void)cpu, (void)unused;
    in_user_code = true;
    in_timer = false;
    running = NULL;
}

static void on_kernel_block(unsigned cpu, void *data) {
    (void)cpu;
    KernelBlock *block = data;
    uint64_t address = block->address;
    running = is_counting ? place_of(block) : NULL;
    bool switches = address == page->landmarks[LANDMARK_SWITCH];
    if (address == page->landmarks[LANDMARK_TIMER])
        in_timer = true;
    // RCU frees what the workload has let go of, so that is the workload's own work.
    else if (switches || address == page->landmarks[LANDMARK_RCU])
        in_timer = false;
    add(COUNT_INSTRUCTIONS, block->instructions);
    add(COUNT_CONTEXT_SWITCHES, switches);
    add(COUNT_ENTRIES, in_user_code);
    in_user_code = false;
}

static void on_instruction(unsigned cpu, void *kind) {
    (void)cpu;
    switch ((X86Kind)(uintptr_t)kind) {
    case X86_RETURN:
        add(COUNT_RETURNS, 1);
        break;
    case X86_INDIRECT_BRANCH:
        add(COUNT_INDIRECT_BRANCHES, 1);
        break;
    case X86_SYSTEM_CALL:
        add(COUNT_SYSTEM_CALLS, 1);
        break;
    case X86_INTERRUPT_RETURN:
        in_timer = false;
        break;
    case X86_MARK_START:
        memset(page->counts, 0, sizeof page->counts);
        page->place_count = 0;
        marks++;
        is_counting = true;
        break;
    default:
        is_counting = false;
    }
}

static X86Kind kind_of(const Instruction *instruction) {
    uint8_t copy[LONGEST_INSTRUCTION];
    uintptr_t answer = qemu_plugin_insn_data(instruction, copy, sizeof copy);
    return x86_kind(qemu_plugin_version >= 3 ? copy : (const uint8_t *)answer,
                    qemu_plugin_insn_size(instruction));
}

static bool is_watched(X86Kind kind, bool in_kernel) {
    if (in_kernel)
        return kind == X86_RETURN || kind == X86_INDIRECT_BRANCH || kind == X86_INTERRUPT_RETURN;
    return kind == X86_SYSTEM_CALL || kind == X86_MARK_START || kind == X86_MARK_STOP;
}

static void on_translation(void *first, void *second) {
    Block *block = qemu_plugin_version >= 7 ? first : second;
    uint64_t address = qemu_plugin_tb_vaddr(block);
    bool in_kernel = (int64_t)address < 0;
    size_t length = qemu_plugin_tb_n_insns(block);
    // QEMU runs a block that starts with `rep movs` once for each byte or word that it moves.
    bool repeats = kind_of(qemu_plugin_tb_get_insn(block, 0)) == X86_REPEATED_STRING;
    KernelBlock *data = in_kernel ? malloc(sizeof *data) : NULL;
    if (data)
        *data = (KernelBlock){.address = address, .instructions = length - repeats};
    else if (in_kernel)
        abort();
    qemu_plugin_register_vcpu_tb_exec_cb(block, in_kernel ? on_kernel_block : on_user_block,
                                         READS_NO_REGISTERS, data);
    for (size_t i = 0; i < length; i++) {
        Instruction *instruction = qemu_plugin_tb_get_insn(block, i);
        X86Kind kind = kind_of(instruction);
        if (is_watched(kind, in_kernel))
            qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_instruction, READS_NO_REGISTERS,
                                                   (void *)(uintptr_t)kind);
    }
}

int qemu_plugin_install(PluginId id, const void *about, int argc, char **argv) {
    (void)about, (void)argc, (void)argv;
    if (page == MAP_FAILED)
        return -1;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation, NULL);
    return 0;
}
