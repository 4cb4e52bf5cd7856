// A config is a named set of settings.
#pragma once

#include "base/json.h"

enum { MAX_CONFIGS = 64, MAX_CONFIG_NAME = 64 };

typedef struct {
    char *name;
    // Any of: env {name: value}; cmdline, cflags, pref [text]; kernel; smt, ssbd, stibp (bool, true
    // when on); hardened (true); preset (the name of a boot preset).
    json_t *settings;
} Config;

// Configs from `-c` arguments, in the order of first mention.
GPtrArray *configs_parse(char *const *arguments, GError **error);

// Whether it sets anything that is chosen at boot.
bool config_needs_boot(const Config *config);
