// Writes and reads trees of files with the sizes of a kernel's sources and objects. Like the
// original it compiles nothing, syncs between phases, untimed, and averages the trees' rates.
#include "programs/stand_in/stand_in.h"

#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>

enum { FILES_A_FOLDER = 17, READS = 3, LARGEST_FILE = 64 << 20 };
static const double objects_per_source = 3260.0 / 21280;

// Sizes are log-normal, with the original's median and mean.
typedef struct {
    const char *ending;
    double median, mean;
    int count;
    size_t *sizes;
} Kind;

static char buffer[256 * 1024];

static void draw_sizes(Kind *kind) {
    // The plain log and exp would need glibc 2.29, which RHEL 8 lacks.
    double spread = sqrt(2 * (double)logl(kind->mean / kind->median));
    kind->sizes = calloc((size_t)kind->count + 1, sizeof *kind->sizes);
    for (int i = 0; i < kind->count; i++) {
        double normal = -6;
        for (int term = 0; term < 12; term++)
            normal += next_random() / 2147483648.0;
        kind->sizes[i] =
            (size_t)fmin(kind->median * (double)expl(spread * normal) + 1, LARGEST_FILE);
    }
}

// Objects lie scattered over the sources' folders.
static int open_file(int tree, const Kind *kind, int number, int folders, int flags) {
    char path[64];
    int folder = is(kind->ending, "c") ? number / FILES_A_FOLDER : (int)(number * 7919L % folders);
    snprintf(path, sizeof path, "tree-%d/%d", tree, folder);
    if (flags & O_CREAT && is(kind->ending, "c") && number % FILES_A_FOLDER == 0)
        check(mkdir(path, 0700), path);
    snprintf(path, sizeof path, "tree-%d/%d/%d.%s", tree, folder, number, kind->ending);
    return (int)check(open(path, flags, 0600), path);
}

static double pass_over(int tree, const Kind *kind, int folders, bool writing) {
    double bytes = 0;
    for (int i = 0; i < kind->count; i++) {
        int file = open_file(tree, kind, i, folders, writing ? O_WRONLY | O_CREAT : O_RDONLY);
        for (size_t left = kind->sizes[i], part; left > 0; left -= part) {
            part = left < sizeof buffer ? left : sizeof buffer;
            check_equal(writing ? write(file, buffer, part) : read(file, buffer, part), (long)part,
                        writing ? "write" : "read");
        }
        check(close(file), "close");
        bytes += (double)kind->sizes[i];
    }
    return bytes / (1 << 20);
}

static void sync_here(void) {
    int folder = (int)check(open(".", O_RDONLY), "open");
    check(syncfs(folder), "syncfs");
    close(folder);
}

static double write_trees(int trees, const Kind *kind, int folders) {
    double rates = 0;
    for (int tree = 0; tree < trees; tree++) {
        double started = now();
        rates += pass_over(tree, kind, folders, true) / (now() - started);
    }
    sync_here();
    return rates / trees;
}

// The original drops the whole machine's cache, if it is root. This needs no privilege.
static void evict(int tree, const Kind *kind, int folders) {
    for (int i = 0; i < kind->count; i++) {
        int file = open_file(tree, kind, i, folders, O_RDONLY);
        check_equal(posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED), 0, "posix_fadvise");
        close(file);
    }
}

static double read_trees(int trees, const Kind *sources, const Kind *objects, int folders) {
    double rates = 0;
    for (int i = 0; i < READS; i++) {
        int tree = (int)(next_random() % (unsigned)trees);
        evict(tree, sources, folders);
        evict(tree, objects, folders);
        double started = now();
        double mebibytes =
            pass_over(tree, sources, folders, false) + pass_over(tree, objects, folders, false);
        rates += mebibytes / (now() - started);
    }
    return rates / READS;
}

void compilebench(char **arguments) {
    const char *phase = arguments[0];
    if (!is(phase, "create") && !is(phase, "compile") && !is(phase, "read"))
        refuse_argument(phase);
    int trees = (int)ceil(positive(arguments[1]));
    int files = (int)ceil(positive(arguments[2]));
    int folders = (files + FILES_A_FOLDER - 1) / FILES_A_FOLDER;
    Kind sources = {"c", 4096, 222.0 * (1 << 20) / 21280, files, NULL};
    Kind objects = {"o", 40960, 680.0 * (1 << 20) / 3260, (int)ceil(files * objects_per_source),
                    NULL};
    draw_sizes(&sources);
    draw_sizes(&objects);
    // Not zeros, which some file systems leave out.
    for (size_t i = 0; i < sizeof buffer; i++)
        buffer[i] = (char)next_random();
    for (int tree = 0; tree < trees; tree++) {
        char path[32];
        snprintf(path, sizeof path, "tree-%d", tree);
        check(mkdir(path, 0700), path);
    }
    sync_here();
    double rate = write_trees(trees, &sources, folders);
    if (!is(phase, "create"))
        rate = write_trees(trees, &objects, folders);
    if (is(phase, "read"))
        rate = read_trees(trees, &sources, &objects, folders);
    printf("result: %.3f MiB/s\n", rate);
    free(sources.sizes);
    free(objects.sizes);
}
