// Reading a result file.
#pragma once

#include "result/database.h"
#include "result/result.h"

Result *result_load(const char *path, GError **error);
Result *result_load_from(sqlite3 *database, GError **error);
