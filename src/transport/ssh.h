// Giving one order to the outpost on a host, through the user's own OpenSSH client. Nothing here
// blocks, so that many calls can go on side by side.
#pragma once

#include "base/json.h"

enum { USUAL_HOSTS_AT_ONCE = 64 };

typedef struct Ssh Ssh;
typedef struct Call Call;

// Both go by the options `ssh` and `ssh-config`.
bool ssh_check_destinations(const json_t *options, GError **error);
Ssh *ssh_new(const json_t *options, GError **error);
void ssh_free(Ssh *ssh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ssh, ssh_free)

// It copies our programs first if the host lacks them.
Call *call_start(const Ssh *ssh, const char *destination, json_t *order);
// The outpost's next line, or NULL for now.
json_t *call_next(Call *call);
bool call_has_ended(const Call *call);
// Why it ended without the outpost's last line.
const char *call_problem(const Call *call);
// Asks the outpost to stop, which it does with some last lines.
void call_hang_up(Call *call);
void call_free(Call *call);

// Until one of the calls may have news, at most a fraction of a second.
void calls_wait(const GPtrArray *calls);

// Gives each host its order, and returns {destination: its last line}. A failure is a {problem}.
json_t *ssh_ask_all(const Ssh *ssh, json_t *orders, GError **error);
