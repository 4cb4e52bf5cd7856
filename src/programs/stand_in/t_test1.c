// Short-lived threads that each allocate and free at random, a set number of them alive at once.
#include "programs/stand_in/stand_in.h"

#include <malloc.h>
#include <math.h>
#include <pthread.h>

enum { MEMORY = 64 << 20, LARGEST = 10000, OPERATIONS = 10000, LONGEST_BURST = 30 };

typedef struct {
    char *block;
    size_t size;
} Slot;

typedef struct {
    unsigned slots;
    unsigned seed; // of the next thread
    long threads;
} Lane;

static unsigned below(unsigned *seed, unsigned limit) {
    return (unsigned)rand_r(seed) % limit;
}

static void release(Slot *slot) {
    free(slot->block);
    *slot = (Slot){0};
}

// Of 1,024 allocations, 4 are aligned, 16 cleared, and 80 resize a small block.
static void fill(Slot *slot, unsigned *seed) {
    size_t size = below(seed, LARGEST) + 1;
    unsigned kind = below(seed, 1024);
    if (kind < 20 || kind >= 100 || slot->size >= 2000)
        release(slot);
    char *block = NULL;
    if (kind < 4)
        block = memalign(sizeof(void *) << kind, size);
    else if (kind < 20)
        block = calloc(size, 1);
    else
        block = slot->block ? realloc(slot->block, size) : malloc(size);
    if (!block)
        fail("malloc");
    *slot = (Slot){block, size};
}

static void *churn(void *argument) {
    Lane *lane = argument;
    unsigned seed = lane->seed++;
    Slot *slots = calloc(lane->slots, sizeof *slots);
    for (unsigned i = 0; i < lane->slots; i++)
        if (below(&seed, 2))
            fill(&slots[i], &seed);
    bool freeing = true;
    for (unsigned done = 0; done < OPERATIONS; freeing = !freeing)
        for (unsigned burst = below(&seed, LONGEST_BURST); burst > 0; burst--, done++) {
            Slot *slot = &slots[below(&seed, lane->slots)];
            freeing ? release(slot) : fill(slot, &seed);
        }
    for (unsigned i = 0; i < lane->slots; i++)
        release(&slots[i]);
    free(slots);
    return NULL;
}

static pthread_t start(void *(*work)(void *), Lane *lane) {
    pthread_t thread;
    errno = pthread_create(&thread, NULL, work, lane);
    check_equal(errno, 0, "pthread_create");
    return thread;
}

static void *keep_one_alive(void *argument) {
    for (Lane *lane = argument; lane->threads > 0; lane->threads--)
        pthread_join(start(churn, lane), NULL);
    return NULL;
}

void t_test1(char **arguments) {
    enum { MOST_AT_ONCE = 256 };
    long in_all = (long)positive(arguments[0]);
    int at_once = (int)ceil(positive(arguments[1]));
    if (at_once > MOST_AT_ONCE)
        refuse_argument(arguments[1]);
    Lane lanes[MOST_AT_ONCE];
    pthread_t keepers[MOST_AT_ONCE];
    double started = now();
    for (int i = 0; i < at_once; i++) {
        lanes[i] =
            (Lane){MEMORY / LARGEST / (unsigned)at_once, next_random(), (in_all + i) / at_once};
        keepers[i] = start(keep_one_alive, &lanes[i]);
    }
    for (int i = 0; i < at_once; i++)
        pthread_join(keepers[i], NULL);
    printf("result: %.6f s\n", now() - started);
}
