// Built into User-Mode Linux. It times the kernel's own code from a kernel thread, because UML's
// system calls go through ptrace and would drown the effect.
#include <linux/fs.h>
#include <linux/in.h>
#include <linux/init.h>
#include <linux/init_syscalls.h>
#include <linux/kthread.h>
#include <linux/namei.h>
#include <linux/net.h>
#include <linux/netdevice.h>
#include <linux/pipe_fs_i.h>
#include <linux/reboot.h>
#include <linux/rtnetlink.h>
#include <linux/statfs.h>
#include <linux/task_work.h>
#include <os.h>

enum { PASSES = 8, BATCHES = 12, BATCH_NANOSECONDS = 200000, LARGE_FILE_BYTES = 128 << 20 };

extern unsigned long thunk_counts[2];

static char buffer[1 << 20];
static struct file *file, *large_file, *pipe_ends[2];
static struct socket *unix_stream[2], *unix_datagram[2], *udp[2], *tcp[2];

static void require(bool holds, const char *what) {
    if (holds)
        return;
    os_warn("cannot %s\n", what);
    panic("a path failed");
}

static void stat_path(size_t unused) {
    struct path path;
    struct kstat status;
    require(kern_path("/folder/inner/file", LOOKUP_FOLLOW, &path) == 0, "look up");
    vfs_getattr(&path, &status, STATX_BASIC_STATS, 0);
    path_put(&path);
}

static void stat_file_system(size_t unused) {
    struct path path;
    struct kstatfs status;
    require(kern_path("/folder", LOOKUP_FOLLOW, &path) == 0, "look up");
    vfs_statfs(&path, &status);
    path_put(&path);
}

static void open_and_close(size_t unused) {
    struct file *opened = filp_open("/folder/inner/file", O_RDONLY, 0);
    require(!IS_ERR(opened), "open");
    __fput_sync(opened);
}

static void create_and_unlink(size_t unused) {
    struct file *opened = filp_open("/folder/new", O_CREAT | O_RDWR, 0600);
    require(!IS_ERR(opened), "create");
    __fput_sync(opened);
    require(init_unlink("/folder/new") == 0, "unlink");
}

static void make_and_remove_folder(size_t unused) {
    require(init_mkdir("/folder/new", 0700) == 0 && init_rmdir("/folder/new") == 0, "mkdir");
}

static void change_mode(size_t unused) {
    require(init_chmod("/folder/inner/file", 0600) == 0, "chmod");
}

static void make_and_close_socket(size_t unused) {
    struct socket *made;
    require(sock_create_kern(&init_net, AF_INET, SOCK_STREAM, 0, &made) == 0, "make a socket");
    sock_release(made);
}

static void read_file(size_t size) {
    require(kernel_read(file, buffer, size, &(loff_t){0}) == size, "read");
}

static void write_file(size_t size) {
    require(kernel_write(file, buffer, size, &(loff_t){0}) == size, "write");
}

// The file is larger than the caches.
static void stream_file(size_t size) {
    static loff_t place;
    place = place + size > LARGE_FILE_BYTES ? 0 : place;
    require(kernel_read(large_file, buffer, size, &place) == size, "read");
}

static void through_pipe(size_t size) {
    require(kernel_write(pipe_ends[1], buffer, size, NULL) == size &&
                kernel_read(pipe_ends[0], buffer, size, NULL) == size,
            "use a pipe");
}

static void through(struct socket *const *ends, size_t size) {
    struct kvec data = {buffer, size};
    require(kernel_sendmsg(ends[0], &(struct msghdr){0}, &data, 1, size) == size &&
                kernel_recvmsg(ends[1], &(struct msghdr){0}, &data, 1, size, MSG_WAITALL) == size,
            "use a socket");
}

static void through_unix_stream(size_t size) {
    through(unix_stream, size);
}

static void through_unix_datagram(size_t size) {
    through(unix_datagram, size);
}

static void through_udp(size_t size) {
    through(udp, size);
}

static void through_tcp(size_t size) {
    through(tcp, size);
}

// `reads` and `writes` are of `size` bytes each, as /proc/PID/io would count them.
static const struct {
    const char *name;
    void (*operation)(size_t size);
    size_t size;
    int reads, writes;
} paths[] = {
    {"stat", stat_path},
    {"open-close", open_and_close},
    {"pipe-1", through_pipe, 1, 1, 1},
    {"unix-1", through_unix_stream, 1, 1, 1},
    {"udp-1", through_udp, 1, 1, 1},
    {"tcp-1", through_tcp, 1, 1, 1},
    {"tcp-16k", through_tcp, 16 << 10, 1, 1},
    {"read-4k", read_file, 4 << 10, 1, 0},
    {"write-64k", write_file, 64 << 10, 0, 1},
    {"statfs", stat_file_system},
    {"create-unlink", create_and_unlink},
    {"mkdir-rmdir", make_and_remove_folder},
    {"chmod", change_mode},
    {"socket-close", make_and_close_socket},
    {"unix-datagram-512", through_unix_datagram, 512, 1, 1},
    {"udp-8k", through_udp, 8 << 10, 1, 1},
    {"pipe-32k", through_pipe, 32 << 10, 1, 1},
    {"write-2k", write_file, 2 << 10, 0, 1},
    {"read-32k", read_file, 32 << 10, 1, 0},
    {"stream-256k", stream_file, 256 << 10, 1, 0},
};

static void make_sockets(struct socket **ends, int family, int type) {
    for (int end = 0; end < 2; end++)
        require(sock_create_kern(&init_net, family, type, 0, &ends[end]) == 0, "make a socket");
    if (family == AF_UNIX) {
        require(ends[0]->ops->socketpair(ends[0], ends[1]) == 0, "pair sockets");
        return;
    }
    struct sockaddr_in address = {AF_INET, htons(7000), {htonl(INADDR_LOOPBACK)}};
    require(kernel_bind(ends[1], (struct sockaddr *)&address, sizeof address) == 0 &&
                (type == SOCK_DGRAM || kernel_listen(ends[1], 1) == 0) &&
                kernel_connect(ends[0], (struct sockaddr *)&address, sizeof address, 0) == 0 &&
                (type == SOCK_DGRAM || kernel_accept(ends[1], &ends[1], 0) == 0),
            "connect");
}

static void set_up(void) {
    rtnl_lock();
    dev_change_flags(init_net.loopback_dev, IFF_UP | IFF_LOOPBACK, NULL);
    rtnl_unlock();
    init_mkdir("/folder", 0700);
    init_mkdir("/folder/inner", 0700);
    file = filp_open("/folder/inner/file", O_CREAT | O_RDWR, 0600);
    large_file = filp_open("/large", O_CREAT | O_RDWR, 0600);
    require(!IS_ERR(file) && !IS_ERR(large_file) && create_pipe_files(pipe_ends, 0) == 0, "open");
    write_file(64 << 10);
    for (loff_t place = 0; place < LARGE_FILE_BYTES;)
        require(kernel_write(large_file, buffer, sizeof buffer, &place) > 0, "fill a file");
    make_sockets(unix_stream, AF_UNIX, SOCK_STREAM);
    make_sockets(unix_datagram, AF_UNIX, SOCK_DGRAM);
    make_sockets(udp, AF_INET, SOCK_DGRAM);
    make_sockets(tcp, AF_INET, SOCK_STREAM);
}

static void time_path(int index) {
    long operations = 10;
    long long least = LLONG_MAX; // picoseconds for each
    unsigned long counts[2] = {0};
    long counted = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        thunk_counts[0] = thunk_counts[1] = 0;
        long long started = os_nsecs();
        for (long i = 0; i < operations; i++)
            paths[index].operation(paths[index].size);
        least = min(least, (os_nsecs() - started) * 1000 / operations);
        counts[0] += thunk_counts[0];
        counts[1] += thunk_counts[1];
        counted += operations;
        operations = max(10LL, BATCH_NANOSECONDS * 1000LL / least);
        cond_resched();
    }
    os_warn("path %s %lld %lu %lu %ld %zu %d %d\n", paths[index].name, least, counts[0], counts[1],
            counted, paths[index].size, paths[index].reads, paths[index].writes);
}

static int time_paths(void *unused) {
    set_up();
    // A busy neighbour slows many batches in a row, so each path gets several turns.
    for (int pass = 0; pass < PASSES; pass++)
        for (int index = 0; index < ARRAY_SIZE(paths); index++)
            time_path(index);
    os_warn("all paths done\n");
    kernel_power_off();
    return 0;
}

// It never returns: the kernel would free the init_* calls and look for an init program.
static int __init start(void) {
    kthread_run(time_paths, NULL, "paths");
    for (;;)
        schedule_timeout_uninterruptible(MAX_SCHEDULE_TIMEOUT);
    return 0;
}
late_initcall(start);
