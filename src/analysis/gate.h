// A gate on a limit, with three answers. What was not measured never passes.
#pragma once

#include "analysis/analysis.h"

// From the best to the worst. A gate's answer is the worst of its items'.
typedef enum { GATE_PASS, GATE_UNDECIDED, GATE_FAIL } GateAnswer;
extern const char *const gate_answer_names[];

typedef enum { GATE_ON_WHAT_THERE_IS, GATE_ON_COST, GATE_ON_CHANGE, GATE_ON_COUNTS } GateKind;
extern const char *const gate_kind_names[];

typedef struct {
    char *subject; // "default against off"
    char *test;    // NULL for the overall figure, or where nothing was measured
    GateAnswer answer;
    double value, low, high;
    char *why;         // unless it passed; for an undecided one, with what would settle it
    Texts *functions;  // of the kernel, whose counts rose most
    int rounds_needed; // 0 when more rounds would not help
} GateItem;

typedef struct {
    GateKind kind;
    double limit;
    GateAnswer answer;
    GPtrArray *items;
} Gate;
DECLARE_RECORD(Gate, gate_codec)

// `only_config` is the one config to judge, or NULL.
Gate *gate_judge(const Analysis *analysis, GateKind kind, double limit, const char *only_config);
