// What a config asks for.
#pragma once

#include "machine/speculation.h"

typedef struct {
    // Chosen at boot.
    char *preset; // the name of a boot preset
    char *kernel;
    Texts *cmdline;

    // Set by the agent, for each trial.
    TextMap *env;
    Texts *cflags, *pref;
    Switch smt, ssbd, stibp;
    bool hardened;

    // Of the configs that `attribute` makes. A step has `without`, the kernel parameters of the
    // groups that are off. The cheapest config that `keeps` some attack paths has them in `drops`.
    Texts *without, *drops, *keeps;
    int position; // of an imported command, which tells two equal ones apart
} Settings;
DECLARE_RECORD(Settings, settings_codec)
