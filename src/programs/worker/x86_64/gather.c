// The GDS microcode slows gathers, even in a guest that reads "Not affected". The same eight
// loads, made one by one, are the yardstick.
#include "programs/worker/benchmark.h"

#include <immintrin.h>

enum { LANES = 8, SPACING = 17 };

static int table[LANES * SPACING];

static const char *lacks_avx2(void) {
    return __builtin_cpu_supports("avx2") ? NULL : "this CPU has no AVX2";
}

__attribute__((target("avx2"))) static void gather_loop(uint64_t iterations) {
    __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    __m256i indices = _mm256_mullo_epi32(lanes, _mm256_set1_epi32(SPACING));
    while (iterations--) {
        __asm__ volatile("" : "+x"(indices) : "r"(table) : "memory");
        __m256i values = _mm256_i32gather_epi32(table, indices, sizeof *table);
        __asm__ volatile("" : : "x"(values));
    }
}

static void scalar_loop(uint64_t iterations) {
    const volatile int *entries = table;
    while (iterations--) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            (void)entries[lane * SPACING];
    }
}

BENCHMARK(gather) = {.name = "instruction/gather",
                     .title = "AVX2 gather of 8 values",
                     .version = 1,
                     .role = ROLE_INSTRUCTION,
                     .unsupported = lacks_avx2,
                     .loop = gather_loop};

BENCHMARK(scalar) = {.name = "instruction/scalar-loads",
                     .title = "Scalar loads of 8 values",
                     .version = 1,
                     .role = ROLE_INSTRUCTION,
                     .loop = scalar_loop};
