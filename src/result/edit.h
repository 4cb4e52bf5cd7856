// Renaming and removing. A run is named "SYSTEM: CONFIG", or "CONFIG" for that of every system; a
// test by its id, or by its title for all its cases.
#pragma once

#include "result/result.h"

bool result_remove_run(Result *result, const char *name, GError **error);
bool result_remove_test(Result *result, const char *name, GError **error);
bool result_rename_run(Result *result, const char *name, const char *config, GError **error);
// Two systems become one under the same name, if their configs' names differ.
bool result_rename_system(Result *result, const char *name, const char *system, GError **error);
bool result_rename_test(Result *result, const char *name, const char *id, GError **error);
