// A heap sort through a comparator. It is not qsort, because libc is not rebuilt with hardening.
#include "programs/worker/benchmark.h"

enum { COUNT = 1000 };

typedef int Comparator(const uint32_t *left, const uint32_t *right);

static uint32_t shuffled[COUNT], values[COUNT];

static int ascending(const uint32_t *left, const uint32_t *right) {
    return (*left > *right) - (*left < *right);
}

static void swap(size_t first, size_t second) {
    uint32_t kept = values[first];
    values[first] = values[second];
    values[second] = kept;
}

static void sift_down(size_t parent, size_t end, Comparator *compare) {
    for (size_t child = 2 * parent + 1; child < end; parent = child, child = 2 * parent + 1) {
        if (child + 1 < end && compare(&values[child], &values[child + 1]) < 0)
            child++;
        if (compare(&values[parent], &values[child]) >= 0)
            return;
        swap(parent, child);
    }
}

static void set_up(long unused) {
    (void)unused;
    for (size_t i = 0; i < COUNT; i++)
        shuffled[i] = next_random();
}

static void loop(uint64_t iterations) {
    Comparator *compare = ascending;
    OPAQUE(compare);
    while (iterations--) {
        memcpy(values, shuffled, sizeof values);
        for (size_t parent = COUNT / 2; parent-- > 0;)
            sift_down(parent, COUNT, compare);
        for (size_t end = COUNT - 1; end > 0; end--) {
            swap(0, end);
            sift_down(0, end, compare);
        }
    }
}

static void check_order(void) {
    for (size_t i = 1; i < COUNT; i++)
        check_equal(values[i - 1] <= values[i], 1, "sort");
}

BENCHMARK(sort) = {.name = "user/sort",
                   .title = "Sort 1,000 values by a comparator",
                   .version = 1,
                   .set_up = set_up,
                   .loop = loop,
                   .clean_up = check_order};
