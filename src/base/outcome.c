#include "base/outcome.h"

#include "base/text.h"

static const char *const status_names[] = {"ok", "failed", "timeout", "skipped"};

const char *const usage_names[USAGE_COUNT] = {
    "wall_seconds",      "user_seconds",       "system_seconds",
    "peak_memory_bytes", "voluntary_switches", "involuntary_switches",
    "minor_faults",      "major_faults",       "server_cpu_seconds",
};

const char *status_name(Status status) {
    return status_names[status];
}

Status status_from_name(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(status_names); i++)
        if (text_is(name, status_names[i]))
            return (Status)i;
    return STATUS_FAILED;
}

Usage usage_unknown(void) {
    return usage_from_json(NULL);
}

json_t *usage_to_json(const Usage *usage) {
    json_t *object = json_object();
    for (int i = 0; i < USAGE_COUNT; i++)
        json_object_set_new(object, usage_names[i], json_from_number(usage->of[i]));
    return object;
}

Usage usage_from_json(const json_t *object) {
    Usage usage;
    for (int i = 0; i < USAGE_COUNT; i++)
        usage.of[i] = json_number_at(object, usage_names[i]);
    return usage;
}
