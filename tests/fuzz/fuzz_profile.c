// A profile's XML files, and the log that they then read.
#include "base/files.h"
#include "base/list.h"
#include "fuzzing.h"
#include "profile/selection.h"
#include "workload/profile_log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    plant_parts((const char *[]){"demo/test-definition.xml", "demo/results-definition.xml",
                                 "demo/downloads.xml", "log", NULL},
                data, size);
    plant("demo/install.sh", "", 0);
    GError *error = NULL;
    g_autoptr(json_t) options = json_pack("{ss ss}", "cache", "cache", "folder", "/");
    g_autoptr(GPtrArray) workloads = list_owning(workload_free);
    g_autoptr(json_t) others = json_array();
    g_autofree char *here = g_get_current_dir();
    if (!explained(profiles_select("./demo", here, options, workloads, others, &error), &error))
        return 0;
    g_autoptr(GBytes) log = file_read_input("log", size + 1, NULL);
    FOR_EACH (const Workload, workload, workloads) {
        g_autofree Reading *readings = g_new(Reading, workload->metrics->len);
        explained(profile_log_read(json_object_get(workload->recipe, "parsers"),
                                   g_bytes_get_data(log, NULL), readings, workload->metrics->len,
                                   &error),
                  &error);
    }
    return 0;
}
