// Which machine a sample comes from, and from which boot.
#pragma once

#include "machine/facts.h"

typedef struct {
    char *system;  // its name for people
    char *machine; // tells machines apart in a result, and cannot be traced back to one
    char *boot;
    char *cpu; // the model
    int threads;
    bool emulated;
    Facts *facts; // may be NULL
} MachineIdentity;
DECLARE_RECORD(MachineIdentity, machine_identity_codec)

// Of the machine that this process runs on. The facts take several times longer than the rest.
MachineIdentity *machine_identify(bool with_facts);
