// The small XML files of profiles and suites, as trees.
#pragma once

#include "base/json.h"

enum { MAX_PROFILE_XML_BYTES = 4 * 1024 * 1024, MAX_PROFILE_XML_DEPTH = 32 };

// An element is its text, or an object with an array of elements for each child's name. A file that
// is not there is an empty object.
json_t *xml_read(const char *folder, const char *name, GError **error);

// By a path such as "TestSettings/Option"; borrowed. NULL when there is none.
json_t *xml_all(const json_t *element, const char *path);
// Of the first such element, with its spaces. NULL when it is empty.
const char *xml_text(const json_t *element, const char *path);
bool xml_flag(const json_t *element, const char *path);
