// Marionette, Firefox's own remote control: JSON messages, each after its length and a colon.
#pragma once

#include "base/base.h"
#include "base/json.h"

// Connects on loopback and starts a session.
FILE *marionette_connect(int port, GError **error);

// Takes the parameters, and gives the reply.
json_t *marionette_call(FILE *firefox, const char *command, json_t *parameters, GError **error);
