#include "base/list.h"
#include "fuzzing.h"
#include "workload/definition.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    GError *error = NULL;
    g_autoptr(YamlNode) root = yaml_load(plant("input.yaml", data, size), &error);
    g_autoptr(json_t) options = json_pack("{ss ss}", "cache", "cache", "folder", "/");
    g_autoptr(GPtrArray) workloads = list_owning(workload_free);
    if (explained(root, &error))
        explained(definition_read(root, "input", options, workloads, &error), &error);
    return 0;
}
