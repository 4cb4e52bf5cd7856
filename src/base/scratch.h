// Temporary folders, and keeping other users from redirecting root's.
#pragma once

#include "base/libc.h"

// A private folder, removed with all that it holds when a g_autoptr(Scratch) leaves scope.
typedef char Scratch;
Scratch *scratch_new(GError **error);
Scratch *scratch_new_in(const char *parent, GError **error);
void scratch_remove(Scratch *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_remove)

// For root, refuses a folder that another user could replace, or in which they could replace
// what root made. `remedy` is the variable or option that names another.
bool folder_check_trust(const char *path, const char *remedy, GError **error);
