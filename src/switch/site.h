// A site is a way to reach an agent that runs under a given config: one per switching method.
#pragma once

#include "switch/config.h"
#include "transport/link.h"

typedef struct Site Site;

struct Site {
    const char *method; // "host", "guest" or "reboot"
    // Whether each visit is a fresh boot into one config. Otherwise one visit serves them all.
    bool boots;
    bool emulated;
    // `boot` is NULL where the site does not boot.
    Link *(*connect)(Site *site, const Config *boot, GError **error);
    // Ends the visit and frees the link.
    void (*disconnect)(Site *site, Link *link);
    void (*free)(Site *site);
};

// This machine, as it is booted now.
Site *host_site_new(void);

static inline void site_free(Site *site) {
    site->free(site);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Site, site_free)
