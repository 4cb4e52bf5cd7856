// Which samples are the same one, and which may pair. Equal values alone never decide.
//
// Our own samples belong to an invocation. Those of another tool belong to a source, which names a
// file by its content and its path. A file that was copied, converted or added to gets another
// name, so it is recognised by holding the samples of a known source.
#pragma once

#include "result/result.h"

// Gives a source to all of an import that has neither that nor an invocation of the file's own.
void identity_name_source(Result *imported, const char *path);
// A source as exports give it: without the part that tells of its path. Free it.
char *identity_exported_source(const char *source);
// How the invocations start that a reader makes up for rounds.
#define INVENTED_INVOCATION "csv-"

// One trial, or a summary that has none. The texts are those of the result that takes it.
typedef struct ListedSample {
    const Series *series; // in that result
    const char *source, *invocation, *boot;
    int round;
    double value; // NaN for a failure or a word
    bool is_repeat;
    struct ListedSample *next; // for the index alone
} ListedSample;

// Appends those of a series: its trials in order, then its summaries. `into` is where they would
// go.
void identity_list_samples(const Series *series, const Series *into, Result *result,
                           GArray *samples);

// All that one result holds.
typedef struct SampleIndex SampleIndex;
SampleIndex *sample_index_new(Result *result);
void sample_index_free(SampleIndex *self);

// Marks the repeats in an array of ListedSample, and gives the others the source that they belong
// to. The index keeps the array. Where it is unsure, it adds a warning to the result.
void sample_index_add(SampleIndex *self, GArray *offered);

// The samples of a side, by whether the other side has their round.
typedef struct {
    GArray *shared;
    GArray *usable; // those, and the ones that never ran in rounds beside the other side
} Pairing;
Pairing identity_pair(const GArray *samples, const GArray *others);
void pairing_clear(Pairing *pairing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairing, pairing_clear)
