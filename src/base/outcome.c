#include "base/outcome.h"

#include "base/text.h"

#include <math.h>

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
    return usage_from_reply(NULL);
}

json_t *usage_to_json(const Usage *usage) {
    json_t *object = json_object();
    for (int i = 0; i < USAGE_COUNT; i++)
        json_object_set_new(object, usage_names[i], json_from_number(usage->of[i]));
    return object;
}

static double whole_units(int field) {
    bool is_time = field <= USAGE_SYSTEM || field == USAGE_SERVER_CPU;
    return is_time ? 1e9 : 1;
}

json_t *usage_to_reply(const Usage *usage) {
    json_t *array = json_array();
    for (int i = 0; i < USAGE_COUNT; i++)
        json_array_append_new(array, isfinite(usage->of[i])
                                         ? json_integer(llround(usage->of[i] * whole_units(i)))
                                         : json_null());
    return array;
}

Usage usage_from_reply(const json_t *array) {
    Usage usage;
    for (int i = 0; i < USAGE_COUNT; i++)
        usage.of[i] = json_number_in(array, (size_t)i) / whole_units(i);
    return usage;
}
