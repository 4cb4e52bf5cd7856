// Imitations of the kernel's Safe RET and retpolines, and stand-ins for them that only count.
// Code is linked against the first kind, and variants.py then points it at the others.
.text

.balign 64
.globl __x86_return_thunk
__x86_return_thunk:
    call 1f
    int3
1:  lea 8(%rsp), %rsp
    ret
    int3

.globl counting_return_thunk
counting_return_thunk:
    incq thunk_counts(%rip)
    ret

.irp register, rax, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15
.balign 32
.globl __x86_indirect_thunk_\register
__x86_indirect_thunk_\register:
    call 1f
    int3
1:  mov %\register, (%rsp)
    ret
    int3

.globl counting_indirect_thunk_\register
counting_indirect_thunk_\register:
    incq thunk_counts + 8(%rip)
    jmp *%\register
.endr

// A page of its own, so that a file can be mapped over it: returns, then indirect branches.
.bss
.balign 4096
.globl thunk_counts
thunk_counts:
    .skip 4096

.section .note.GNU-stack, "", @progbits
