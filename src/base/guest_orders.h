// What mitibench and a guest's first process agree on.
#pragma once

#include "base/record.h"

#define GUEST_HOME "/mitibench"
#define GUEST_AGENT GUEST_HOME "/mitibench-agent"
#define GUEST_ORDERS GUEST_HOME "/orders.json"
// Loaded in the order of their numbers.
#define GUEST_MODULES GUEST_HOME "/modules"
#define GUEST_LINKS GUEST_HOME "/links"
#define GUEST_SCRATCH GUEST_HOME "/scratch"
#define GUEST_SHARE_TAG "host"

typedef struct {
    int resource;
    gint64 soft, hard;
} ResourceLimit;

// The content of GUEST_ORDERS.
typedef struct {
    // The agent runs as the user who started mitibench.
    gint64 user, group;
    GArray *groups;
    GPtrArray *limits;
    int umask;
    GStrv environment;
    char *host;

    char *share; // "9p" or "virtiofs"; NULL when the host's files are not needed
    // A guest says that it is ready with one line. With `counts`, that holds the kernel's functions
    // as /proc/kallsyms has them, with a ';' after each. Otherwise it is empty.
    bool counts;
} GuestOrders;
DECLARE_RECORD(GuestOrders, guest_orders_codec)
extern const Codec resource_limit_codec;
