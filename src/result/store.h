// Writing a result file as it grows. The file follows a Result in memory: change that, tell the
// store what changed, then commit.
#pragma once

#include "base/error.h"
#include "result/result.h"

typedef struct Store Store;

// Creates the file or loads what it holds, and keeps other runs out of it.
Store *store_open(const char *path, GError **error);
// Leaves one self-contained file.
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

// Lives as long as the store.
Result *store_result(const Store *store);

// Each of these writes as part of the next commit, which reports any error.
void store_invocation(Store *store, const Invocation *invocation);
void store_progress(Store *store, const Invocation *invocation);
void store_run(Store *store, const Run *run);
// With its test and run.
void store_series(Store *store, const Test *test, const Run *run);
void store_trial(Store *store, const Test *test, const Run *run, const Trial *trial);

// What is committed survives kill -9 at once, and a power cut from the next sync on.
bool store_commit(Store *store, GError **error);
// Commits sync once a second by themselves.
bool store_sync(Store *store, GError **error);

// Replaces all that the file holds by the result as it now is, in one commit.
bool store_rewrite(Store *store, GError **error);
