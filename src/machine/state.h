// A state is what was really in force where a trial ran. It is a JSON object, because it crosses
// process boundaries and must keep files and strings that this version has never seen:
//   kernel, kernel_build, microcode, threads, smt, ssbd, stibp, vulnerabilities {file: text},
//   mechanisms [name], env {name: value}, build, prefs, and two that are only recorded:
//   cmdline, and clocksource, which the kernel may change in the middle of a boot.
#pragma once

#include "base/json.h"
#include "machine/speculation.h"

// The part that all processes of the machine share.
json_t *state_of_machine(Sysroot *sysroot);
// A copy of that, completed for a process with these switches.
json_t *state_of_process(json_t *machine, Speculation switches);

// What to say where the stibp switch reads "off" though STIBP is on. NULL elsewhere.
const char *state_stibp_note(const json_t *state);

// That of the calling thread, now.
json_t *state_here(void);

// The mechanisms that one vulnerability file accounts for: an ordinary process's, or guests'.
json_t *state_mechanisms_for(const json_t *state, const char *file, bool for_guests);

// Equal in all that is judged, which leaves out what is only recorded.
bool state_same(const json_t *left, const json_t *right);
// The same, but for `build` and `prefs`, which vary with the workload inside one run.
bool state_same_run(const json_t *left, const json_t *right);

// One text per aspect, keyed "kernel", "mds", "env N" and so on, for showing states side by side.
json_t *state_flatten(const json_t *state);
// The keys of state_flatten whose texts differ.
json_t *state_differences(const json_t *left, const json_t *right);
// The vulnerabilities that `weaker` guards less well than `stronger`.
json_t *state_reopened(const json_t *stronger, const json_t *weaker);
// The mechanisms that `state` pays for and `other` does not.
json_t *state_extra_mechanisms(const json_t *state, const json_t *other);
// Higher when more is mitigated. Only for ordering states of one machine.
int state_strength(const json_t *state);
