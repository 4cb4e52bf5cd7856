// A family of workloads, from its YAML file. docs/own-workloads.md describes the keys.
#pragma once

#include "base/json.h"
#include "base/yaml.h"

enum { MAX_CASES = 1000 };

// A map of names to what `needs` holds.
json_t *definition_read_dependencies(const YamlNode *root, GError **error);

// Adds a workload for each case. `options` are the catalogue's.
bool definition_read(const YamlNode *root, const char *family, const json_t *options,
                     GPtrArray *workloads, GError **error);
