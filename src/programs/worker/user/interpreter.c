// A register machine that calls a handler per bytecode: one indirect branch and one return each.
#include "programs/worker/benchmark.h"

enum { REGISTERS = 8, PROGRAM_LENGTH = 64 };

typedef struct {
    uint8_t opcode, target, source;
} Bytecode;

typedef uint64_t Handler(uint64_t target, uint64_t source);

static uint64_t add(uint64_t target, uint64_t source) {
    return target + source;
}

static uint64_t subtract(uint64_t target, uint64_t source) {
    return target - source;
}

static uint64_t multiply(uint64_t target, uint64_t source) {
    return target * (source | 1);
}

static uint64_t flip(uint64_t target, uint64_t source) {
    return target ^ source;
}

static uint64_t shift(uint64_t target, uint64_t source) {
    return target + (source >> 7);
}

static Handler *const handlers[] = {add, subtract, multiply, flip, shift};
static Bytecode program[PROGRAM_LENGTH];
static uint64_t registers[REGISTERS];

static void set_up(long unused) {
    (void)unused;
    for (int i = 0; i < REGISTERS; i++)
        registers[i] = next_random();
    for (int i = 0; i < PROGRAM_LENGTH; i++) {
        program[i].opcode = (uint8_t)(next_random() % (sizeof handlers / sizeof *handlers));
        program[i].target = (uint8_t)(next_random() % REGISTERS);
        program[i].source = (uint8_t)(next_random() % REGISTERS);
    }
}

static void loop(uint64_t iterations) {
    while (iterations--)
        for (const Bytecode *code = program; code < program + PROGRAM_LENGTH; code++)
            registers[code->target] =
                handlers[code->opcode](registers[code->target], registers[code->source]);
}

BENCHMARK(interpreter) = {.name = "user/interpreter",
                          .title = "Interpret 64 bytecodes",
                          .version = 1,
                          .set_up = set_up,
                          .loop = loop};
