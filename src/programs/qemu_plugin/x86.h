// Telling apart the few x86-64 instructions that the plugin counts.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { LONGEST_INSTRUCTION = 15 };

typedef enum {
    X86_OTHER,
    X86_RETURN,
    X86_INDIRECT_BRANCH,
    X86_SYSTEM_CALL,
    X86_INTERRUPT_RETURN,
    X86_REPEATED_STRING,
    X86_MARK_START,
    X86_MARK_STOP,
} X86Kind;

X86Kind x86_kind(const uint8_t *bytes, size_t size);
