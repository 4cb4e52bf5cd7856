#include "transport/bundle.h"

GBytes *bundle_archive(GError **error) {
    g_autofree char *helpers = path_of_helper(".");
    g_autofree char *data = path_of_data(".");
    return program_output(ARGUMENTS("tar", "-c", "--sort=name", "--mtime=@0", "--owner=0",
                                    "--group=0", "--numeric-owner", "--mode=go-w", "-C", helpers,
                                    "mitibench-outpost", "mitibench-agent",
                                    "mitibench-worker-ordinary", "mitibench-worker-hardened",
                                    "mitibench-stand-in", "mitibench-browser",
                                    "mitibench-qemu-plugin.so", "-C", data, "workloads"),
                          error);
}

bool bundle_unpack(GBytes *archive, const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, "bundle.tar", NULL);
    bool unpacked = g_file_set_contents(path, g_bytes_get_data(archive, NULL),
                                        (gssize)g_bytes_get_size(archive), error) &&
                    program_run(ARGUMENTS("tar", "-xm", "--no-same-owner", "-C", folder,
                                          "--force-local", "-f", path),
                                NULL, error);
    unlink(path);
    return unpacked;
}
