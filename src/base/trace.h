// The debug trace, which G_MESSAGES_DEBUG=mitibench switches on. It goes to standard error.
#pragma once

#include <stdbool.h>

bool trace_is_on(void);
void trace_text(const char *action, const char *text);
void trace_command(const char *const *arguments);
