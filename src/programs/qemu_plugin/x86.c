#include "programs/qemu_plugin/x86.h"

#include "base/kernel_counts.h"

#include <stdbool.h>
#include <string.h>

static bool is_prefix(uint8_t byte) {
    static const uint8_t legacy[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65,
                                     0x66, 0x67, 0xf0, 0xf2, 0xf3};
    return (byte & 0xf0) == 0x40 || memchr(legacy, byte, sizeof legacy);
}

static X86Kind kind_after_escape(const uint8_t *bytes, size_t size) {
    if (size == 1 && bytes[0] == 0x05)
        return X86_SYSTEM_CALL;
    uint32_t displacement = 0;
    if (size == 2 + sizeof displacement && bytes[0] == 0x1f && bytes[1] == 0x80)
        memcpy(&displacement, bytes + 2, sizeof displacement);
    if (displacement == MARK_START)
        return X86_MARK_START;
    return displacement == MARK_STOP ? X86_MARK_STOP : X86_OTHER;
}

X86Kind x86_kind(const uint8_t *bytes, size_t size) {
    enum { CALL_NEAR = 2, JUMP_NEAR = 4 };
    bool repeats = false;
    for (; size > 1 && is_prefix(*bytes); bytes++, size--)
        repeats |= *bytes == 0xf2 || *bytes == 0xf3;
    int operation = size > 1 ? bytes[1] >> 3 & 7 : 0;
    switch (size > 0 ? *bytes : 0) {
    case 0xc2:
    case 0xc3:
        return X86_RETURN;
    case 0xcf:
        return X86_INTERRUPT_RETURN;
    case 0xff:
        return operation == CALL_NEAR || operation == JUMP_NEAR ? X86_INDIRECT_BRANCH : X86_OTHER;
    case 0x0f:
        return kind_after_escape(bytes + 1, size - 1);
    default:
        return repeats && *bytes >= 0xa4 && *bytes <= 0xaf ? X86_REPEATED_STRING : X86_OTHER;
    }
}
