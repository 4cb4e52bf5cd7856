// Repeats a batch of files, threads, programs or allocations, and like the original gives the
// fastest batch's time per event.
#include "programs/stand_in/stand_in.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <sys/wait.h>

typedef union {
    pthread_t thread;
    char *block;
} Slot;

static void create_files(Slot *slots, long count) {
    (void)slots;
    static const char contents[32];
    char name[32];
    for (long i = 0; i < count; i++) {
        snprintf(name, sizeof name, "%04lx", i);
        int file = (int)check(open(name, O_WRONLY | O_CREAT | O_EXCL, 0600), name);
        write_all(file, contents, sizeof contents);
        check(close(file), "close");
    }
    for (long i = 0; i < count; i++) {
        snprintf(name, sizeof name, "%04lx", i);
        check(unlink(name), name);
    }
}

static void *end_at_once(void *unused) {
    return unused;
}

static void create_threads(Slot *slots, long count) {
    for (long i = 0; i < count; i++) {
        errno = pthread_create(&slots[i].thread, NULL, end_at_once, NULL);
        check_equal(errno, 0, "pthread_create");
    }
    for (long i = 0; i < count; i++)
        pthread_join(slots[i].thread, NULL);
}

static void launch_programs(Slot *slots, long count) {
    (void)slots;
    for (long i = 0; i < count; i++)
        if (check(fork(), "fork") == 0) {
            execl("/proc/self/exe", "stand-in", "--exit", NULL);
            fail("exec");
        }
    for (long i = 0; i < count; i++) {
        int status = 0;
        check(wait(&status), "wait");
        check_equal(status, 0, "the program");
    }
}

static void allocate(Slot *slots, long count) {
    for (long i = 0; i < count; i++) {
        slots[i].block = malloc((size_t)(i % 32 + 1) * 4);
        if (!slots[i].block)
            fail("malloc");
        *(volatile char *)slots[i].block = 1;
    }
    for (long i = 0; i < count; i++)
        free(slots[i].block);
}

void osbench(char **arguments) {
    static const struct {
        const char *name;
        void (*batch)(Slot *slots, long count);
    } cases[] = {{"files", create_files},
                 {"threads", create_threads},
                 {"programs", launch_programs},
                 {"memory", allocate}};
    size_t chosen = 0;
    while (!is(arguments[0], cases[chosen].name))
        if (++chosen == sizeof cases / sizeof *cases)
            refuse_argument(arguments[0]);
    long count = (long)ceil(positive(arguments[1]));
    Slot *slots = calloc((size_t)count, sizeof *slots);
    double fastest = INFINITY;
    double end = now() + positive(arguments[2]);
    do {
        double started = now();
        cases[chosen].batch(slots, count);
        fastest = fmin(fastest, now() - started);
    } while (now() < end);
    free(slots);
    printf("result: %.4f ns\n", fastest / (double)count * 1e9);
}
