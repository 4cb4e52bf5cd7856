// YAML files as trees of text that remember their lines, so that errors can name the place.
#pragma once

#include "base/libc.h"

enum { YAML_MAX_BYTES = 1024 * 1024, YAML_MAX_DEPTH = 32 };

typedef enum { YAML_TEXT, YAML_LIST, YAML_MAP } YamlKind;

typedef struct {
    YamlKind kind;
    const char *path; // of the file
    int line;
    char *key;           // within a map
    char *text;          // of YAML_TEXT
    GPtrArray *children; // of the others, in the file's order
} YamlNode;

// The file's one document, which must be a map. Repeated keys and aliases are refused.
YamlNode *yaml_load(const char *path, GError **error);
void yaml_node_free(YamlNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(YamlNode, yaml_node_free)

// Refuses the file with "PATH:LINE: " before the message.
#define yaml_refuse(error, node, format, ...)                                                      \
    refuse(error, "%s:%d: " format, (node)->path, (node)->line, __VA_ARGS__)

#define yaml_refuse_null(...) ((void)yaml_refuse(__VA_ARGS__), NULL)

// A list of texts, or one text as a list of one.
GStrv yaml_texts(const YamlNode *node, GError **error);
