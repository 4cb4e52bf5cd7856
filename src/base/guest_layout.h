// The paths and names that mitibench and a guest's init agree on.
#pragma once

#include <glib.h>

#define GUEST_HOME "/mitibench"
#define GUEST_AGENT GUEST_HOME "/mitibench-agent"
#define GUEST_ORDERS GUEST_HOME "/orders.json"
// Loaded in the order of their numbers.
#define GUEST_MODULES GUEST_HOME "/modules"
#define GUEST_LINKS GUEST_HOME "/links"
#define GUEST_SCRATCH GUEST_HOME "/scratch"
#define GUEST_SHARE_TAG "host"
