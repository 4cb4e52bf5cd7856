// Running a program once: timed, bounded, and with nothing left behind.
#pragma once

#include "base/error.h"
#include "base/outcome.h"
#include "machine/speculation.h"

// Only the end of a longer output is kept.
enum { MAX_OUTPUT_BYTES = 4 * 1024 * 1024 };

typedef enum { SWITCH_AS_IS, SWITCH_OFF, SWITCH_ON } SwitchRequest;

typedef struct {
    char *const *arguments; // NULL runs nothing, and only sets and reads back the switches
    char *const *environment;
    const char *folder;
    SwitchRequest ssbd, stibp;
    double timeout;
    int hangup_fd; // the trial is abandoned when nobody reads this any more
} Launch;

typedef struct {
    Status status;
    int exit_code; // -1 unless it exited
    char *reason;
    GString *output; // standard output and error together
    Usage usage;
    Speculation switches; // as the child read them just before exec
} Ending;

// False only when interrupted or hung up on; a program's failure is an Ending like any other.
// The caller must have adopted its orphans (reaper.h).
bool launch(const Launch *request, Ending *ending, GError **error);

void ending_clear(Ending *ending);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ending, ending_clear)
