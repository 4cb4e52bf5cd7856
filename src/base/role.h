// What a test is for. Only workloads enter the overall cost.
#pragma once

#include "base/common.h"

typedef enum { ROLE_WORKLOAD, ROLE_INSTRUCTION, ROLE_CONTROL } Role;

static inline const char *role_name(Role role) {
    static const char *const names[] = {"workload", "instruction", "control"};
    return names[role];
}

static inline Role role_from_name(const char *name) {
    if (text_is(name, "instruction"))
        return ROLE_INSTRUCTION;
    return text_is(name, "control") ? ROLE_CONTROL : ROLE_WORKLOAD;
}
