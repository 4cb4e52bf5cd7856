// Groups are the mechanisms that can be switched off apart. They are kept as a JSON array of
//   {name, parameters, removes [mechanism], paths [attack path]}
// where the last two were read back from a boot with those parameters alone. A group that removes
// only part of what another does is its dependant.
#pragma once

#include "switch/config.h"

#include <math.h>

// A bit for each group.
typedef guint32 GroupSet;

// Adds a group, not yet read back, for each switch that the state's mechanisms have.
void groups_propose(json_t *groups, const json_t *state);
void group_note_effect(json_t *group, const json_t *before, const json_t *after);
// Drops those that removed nothing, and joins those that cannot be told apart.
void groups_couple(json_t *groups);

// A random order in which dependants come before their parents.
void groups_order(const json_t *groups, guint64 seed, int round, unsigned *order);

// Makes `config` the base without those groups. Its setting `without` lists their parameters.
void groups_configure(const json_t *groups, GroupSet off, const Config *base, Config *config);
