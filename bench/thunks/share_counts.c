// Puts a program's thunk counts in a file, so that they outlast any way of exiting.
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>

extern char thunk_counts[4096];

__attribute__((constructor)) static void share_counts(void) {
    const char *path = getenv("THUNK_COUNTS");
    if (path && mmap(thunk_counts, sizeof thunk_counts, PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_FIXED, open(path, O_RDWR), 0) == MAP_FAILED)
        abort();
}
