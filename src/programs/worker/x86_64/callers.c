// The kernel's thunks among varied callers that do some work. A tight loop around one thunk hides
// part of its price: little is in flight when the return is mispredicted.
//
// An iteration calls 56 functions, about as much code as a system call runs. Each calls
// one more directly and another by a pointer, which makes 168 returns and 56 indirect calls.
// src/machine/mechanism.h relies on those counts.
#include "programs/worker/x86_64/callers.h"

#include "programs/worker/benchmark.h"

// About as many instructions as the kernel runs for each return: saved registers, dependent loads,
// a check that never fails, and a store.
#define PROLOGUE "push %rbp\n push %rbx\n push %r12\n mov %rdi, %rbx\n"
#define WORK                                                                                       \
    "mov 8(%rbx), %rbp\n mov 128(%rbx, %rbp), %r12\n lea 3(%r12, %r12), %rax\n"                    \
    "test $1, %r12b\n jnz 9f\n mov 136(%rbx, %r12), %rdx\n xor %rdx, %rax\n shr $2, %rax\n"        \
    "cmp $4096, %rax\n ja 9f\n add %rax, (256 + 8 * (\\@ & 15))(%rbx)\n mov %rbx, %rdi\n"
#define EPILOGUE(leave) "pop %r12\n pop %rbx\n pop %rbp\n" leave "\n 9: ud2\n"

// clang-format off
#define CALLERS(variant, leave, call_rax)                                                          \
    __asm__(".macro add_caller\n .pushsection .text, 1\n"                                          \
            ".balign 16\n .Ldirect\\@:\n" PROLOGUE WORK EPILOGUE(leave)                            \
            ".balign 16\n .Lpointed\\@:\n" PROLOGUE WORK EPILOGUE(leave)                           \
            ".balign 16\n .Lcaller\\@:\n" PROLOGUE WORK "call .Ldirect\\@\n" WORK                  \
            "lea .Lpointed\\@(%rip), %rax\n" call_rax "\n" EPILOGUE(leave)                         \
            ".popsection\n call .Lcaller\\@\n .endm\n"                                             \
            ".pushsection .text\n .balign 64\n" #variant "_callers:\n"                             \
            ".rept 56\n add_caller\n .endr\n ret\n .popsection\n .purgem add_caller");            \
    static void variant##_loop(uint64_t iterations) {                                              \
        while (iterations--)                                                                       \
            __asm__ volatile("call " #variant "_callers"                                           \
                             : : "D"(data) : "rax", "rdx", "cc", "memory");                        \
    }
// clang-format on

static uint64_t data[64];

CALLERS(plain, "ret", "call *%rax")
CALLERS(shared, "jmp shared_return", "call *%rax")
CALLERS(safe, "jmp safe_return", "call *%rax")
CALLERS(fenced, "ret", "lfence\n call *%rax")
CALLERS(retpoline, "ret", "call retpoline_to_rax")

void callers_run(uint64_t iterations) {
    plain_loop(iterations);
}

#define SHARED .version = 1, .role = ROLE_INSTRUCTION

BENCHMARK(plain) = {.name = "instruction/callers",
                    .title = "168 returns and 56 indirect calls amid work",
                    .loop = plain_loop,
                    SHARED};

BENCHMARK(shared) = {.name = "instruction/callers-return-thunk",
                     .title = "The same callers with a shared return thunk",
                     .loop = shared_loop,
                     SHARED};

BENCHMARK(safe) = {.name = "instruction/callers-safe-ret",
                   .title = "The same callers with Safe RET",
                   .loop = safe_loop,
                   SHARED};

BENCHMARK(fenced) = {.name = "instruction/callers-lfence",
                     .title = "The same callers with LFENCE before indirect calls",
                     .loop = fenced_loop,
                     SHARED};

BENCHMARK(retpoline) = {.name = "instruction/callers-retpoline",
                        .title = "The same callers with retpolines",
                        .loop = retpoline_loop,
                        SHARED};
