// A site is a way to reach an agent that runs under a given config: one per switching method.
#pragma once

#include "base/json.h"
#include "base/kernel_counts.h"
#include "switch/config.h"
#include "transport/link.h"

// How long a boot may take, and an agent over and above a trial's timeout, unless the user says.
enum { USUAL_PATIENCE = 180 };

typedef struct Site Site;

struct Site {
    const char *method; // "host", "guest" or "reboot"
    // Whether each visit is a fresh boot into one config. Otherwise one visit serves them all.
    bool boots;
    bool emulated;
    double patience;
    // What the site knows better than its agent. May be NULL.
    MachineIdentity *identity;

    // `boot` is NULL where the site does not boot. ERROR_FAILED means that this boot failed and
    // another may not.
    Link *(*connect)(Site *site, const Config *boot, double time_left, GError **error);
    // Ends the visit and frees the link.
    void (*disconnect)(Site *site, Link *link);
    // Why the state shows that a config's boot settings are not in force; NULL if it does not.
    char *(*verify)(Site *site, const Config *config, const State *state, Warnings *warnings);
    // Of the last trial. Only a guest that was asked for counts has them.
    double (*count)(Site *site, CountKind kind);
    // The end of the last visit's console. Optional.
    char *(*last_words)(Site *site);
    // All that a visit to this config would do, a line each. Optional.
    bool (*describe)(Site *site, const Config *boot, GString *lines, GError **error);
    void (*free)(Site *site);
};

// This machine, as it is booted now. `options` are those of `run`.
Site *host_site_new(const json_t *options);

static inline double site_patience(const json_t *options) {
    return json_object_get(options, "boot-timeout") ? json_number_at(options, "boot-timeout")
                                                    : USUAL_PATIENCE;
}

static inline void site_free(Site *site) {
    record_unref(site->identity);
    site->free(site);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Site, site_free)
