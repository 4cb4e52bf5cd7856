// The mean time of a call into the C library, over fixed inputs. No system call is made.
#include "programs/stand_in/stand_in.h"

#include <math.h>
#include <pthread.h>

enum { INPUTS = 1024, PASSES_A_BATCH = 64 };

static double reals[INPUTS];
static long long integers[INPUTS];

// Called through these, or the compiler would inline or drop the calls.
static double (*volatile on_real)(double);
static int (*volatile on_int)(int) = ffs;
static int (*volatile on_long_long)(long long) = ffsll;
static int (*volatile on_once)(pthread_once_t *, void (*)(void)) = pthread_once;

static void pass_reals(void) {
    for (int i = 0; i < INPUTS; i++)
        on_real(reals[i]);
}

static void pass_ffs(void) {
    for (int i = 0; i < INPUTS; i++)
        on_int((int)integers[i]);
}

static void pass_ffsll(void) {
    for (int i = 0; i < INPUTS; i++)
        on_long_long(integers[i]);
}

static void nothing(void) {}

static void pass_once(void) {
    static pthread_once_t done = PTHREAD_ONCE_INIT;
    for (int i = 0; i < INPUTS; i++)
        on_once(&done, nothing);
}

void glibc(char **arguments) {
    static const struct {
        const char *name;
        void (*pass)(void);
        double (*function)(double);
    } cases[] = {{"cos", pass_reals, cos},         {"sin", pass_reals, sin},
                 {"sqrt", pass_reals, sqrt},       {"tanh", pass_reals, tanh},
                 {"ffs", pass_ffs, NULL},          {"ffsll", pass_ffsll, NULL},
                 {"pthread-once", pass_once, NULL}};
    size_t chosen = 0;
    while (!is(arguments[0], cases[chosen].name))
        if (++chosen == sizeof cases / sizeof *cases)
            refuse_argument(arguments[0]);
    on_real = cases[chosen].function;
    for (int i = 0; i < INPUTS; i++) {
        reals[i] = next_random() / 2147483648.0 * 8;
        integers[i] = (long long)next_random() << (i % 32);
    }
    double seconds = positive(arguments[1]);
    double calls = 0;
    double started = now();
    double spent = 0;
    while (spent < seconds) {
        for (int i = 0; i < PASSES_A_BATCH; i++)
            cases[chosen].pass();
        calls += INPUTS * PASSES_A_BATCH;
        spent = now() - started;
    }
    printf("result: %.5f ns\n", spent / calls * 1e9);
}
