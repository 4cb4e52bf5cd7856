// A machine's hardware and software, in words for people.
#pragma once

#include "machine/cpu.h"
#include "machine/state.h"

typedef struct {
    // The keys are those of the Phoronix Test Suite, so that its results and ours share one table.
    // What was not found is left out.
    TextMap *hardware, *software, *details;
    bool is_virtual;
    char *cpu;   // the model, in our own runs
    State *host; // of the machine that ran this guest, in our own guests
    // What an imported file said of the run.
    char *identifier, *user, *date, *client, *notes, *price;
} Facts;
DECLARE_RECORD(Facts, facts_codec)

Facts *facts_describe(Sysroot *sysroot, const Cpu *cpu);
// Just `is_virtual`, which takes no program to find.
bool facts_find_virtual(Sysroot *sysroot);

typedef enum { FACTS_HARDWARE, FACTS_SOFTWARE, FACTS_DETAILS, FACT_SECTIONS } FactSection;

TextMap *facts_section(const Facts *facts, FactSection section);
// All the keys that facts_describe can give in that section, in order, up to a NULL.
const char *const *facts_keys(FactSection section);
// A key of `details` as a heading: "disk-scheduler" is "Disk scheduler".
char *facts_heading(const char *key);
