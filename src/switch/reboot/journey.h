// A run by reboots, from its first change to the machine until all is as it was. It lives in a
// file, and a systemd unit picks it up after each boot.
#pragma once

#include "switch/reboot/loader.h"

#define JOURNEY_FOLDER "/var/lib/mitibench"
#define JOURNEY_FILE JOURNEY_FOLDER "/reboot.json"
#define JOURNEY_UNIT "mitibench-reboot.service"
// Marks a command line as one of ours.
#define JOURNEY_TOKEN "mitibench.boot"

// The file's content, or NULL when no journey is under way:
//   result, loader, environment   what to go on with
//   cmdline, release              how the machine was booted when it began
//   boots_left                    a cap on all boots, whatever goes wrong
//   armed                         the changes for the next boot, until they are undone
//   token, config, left, entered  the boot asked for, and the ids of the boots before and in it
//   departed                      when the last reboot began
//   homeward                      the ids of the boots that were left to get back
//   repeated                      the id of the boot that asked for the first command line again
json_t *journey_load(void);
bool journey_save(const json_t *journey, GError **error);

// Whether this user and this machine can make one.
bool journey_is_possible(GError **error);
bool journey_is_possible_for_root(GError **error);
// The changes that install the unit.
json_t *journey_unit_changes(void);
bool journey_begin(const char *result, const Loader *loader, int boots, GError **error);

// Makes the next boot this one, once.
bool journey_arm(json_t *journey, const Kernel *kernel, const char *cmdline, GError **error);
// Starts the boot that was armed.
bool journey_depart(GError **error);

// The first step after each boot: removes the one-shot entry and restores the environment.
// `result` receives the file to go on with, or NULL when all that is left is to go home.
// `downtime` receives the seconds that the reboot took.
bool journey_arrive(char **result, double *downtime, GError **error);

// `systemctl VERB [OPTION]`, for a verb that shuts the machine down.
bool journey_ask_systemd(const char *verb, const char *option, GError **error);
bool journey_is_shutting_down(void);
char *journey_boot_id(void);
