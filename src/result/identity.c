#include "result/identity.h"

#include "result/samples.h"
#include "stats/design.h"

// Two sources that share this many unique values are taken to be copies of one another.
enum { TELLING_VALUES = 4 };

static guint64 bits_of(double value) {
    guint64 bits = 0;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? G_MAXUINT64 : bits;
}

// The same in any order of the rows.
static guint64 digest_of_content(const Result *result) {
    guint64 sum = 0;
    FOR_EACH (const Test, test, result->tests) {
        guint64 of_test = (guint64)g_str_hash(test->asked_id) << 32;
        FOR_EACH (const Run, run, result->runs) {
            const Series *series = test_series(test, run);
            guint64 place = series ? design_mix_bits(of_test | g_str_hash(run->config)) : 0;
            for (guint i = 0; series && i < series->trial_count; i++)
                sum += design_mix_bits(place ^ bits_of(series->trials[i].value));
            for (const Stated *block = series ? series->stated : NULL; block; block = block->next)
                sum += design_mix_bits(place + bits_of(block->mean));
        }
    }
    return sum;
}

void identity_name_source(Result *imported, const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *place = g_compute_checksum_for_string(G_CHECKSUM_SHA1, absolute, -1);
    g_autofree char *name =
        g_strdup_printf("%016" G_GINT64_MODIFIER "x@%.12s", digest_of_content(imported), place);
    const char *source = result_text(imported, name);
    FOR_EACH (Origin, origin, imported->origins)
        if (!origin->source &&
            (!origin->invocation || g_str_has_prefix(origin->invocation, INVENTED_INVOCATION)))
            origin->source = source;
    FOR_EACH (const Test, test, imported->tests)
        FOR_EACH (const Run, run, imported->runs) {
            const Series *series = test_series(test, run);
            for (Stated *block = series ? series->stated : NULL; block; block = block->next)
                block->source = text_or(block->source, source);
        }
}

char *identity_exported_source(const char *source) {
    return source ? g_strndup(source, strcspn(source, "@")) : NULL;
}

static const char *path_in(const char *source) {
    return source ? strchr(source, '@') : NULL;
}

// Two small files may well hold the same values, so content counts only where a path is unknown.
static bool is_one_name(const char *source, const char *other) {
    if (source == other || !source || !other || (path_in(source) && path_in(other)))
        return source == other;
    size_t length = strcspn(source, "@");
    return length == strcspn(other, "@") && strncmp(source, other, length) == 0;
}

static const char *owner_of(const ListedSample *sample) {
    return sample->source ? sample->source : sample->invocation;
}

struct SampleIndex {
    Result *result;
    GPtrArray *arrays;    // of ListedSample
    guint entered;        // how many of those arrays the two tables know
    GHashTable *by_value; // the first sample of each value in each series
    GHashTable *sizes;    // the first of each owner in each series, to the count of them
};

static guint hash_by_value(const void *key) {
    const ListedSample *sample = key;
    return (guint)design_mix_bits((guintptr)sample->series ^
                                  design_mix_bits(bits_of(sample->value)));
}

static gboolean equal_by_value(const void *left, const void *right) {
    const ListedSample *one = left;
    const ListedSample *other = right;
    return one->series == other->series && bits_of(one->value) == bits_of(other->value);
}

static guint hash_by_owner(const void *key) {
    return (guint)design_mix_bits((guintptr)((const ListedSample *)key)->series ^
                                  design_mix_bits((guintptr)owner_of(key)));
}

static gboolean equal_by_owner(const void *left, const void *right) {
    return ((const ListedSample *)left)->series == ((const ListedSample *)right)->series &&
           owner_of(left) == owner_of(right);
}

static guint count_in(GHashTable *counts, const void *key) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
}

static void add_to_count(GHashTable *counts, const void *key, int step) {
    g_hash_table_insert(counts, (void *)key, GUINT_TO_POINTER(count_in(counts, key) + (guint)step));
}

static void chain(GHashTable *by_value, ListedSample *sample) {
    sample->next = g_hash_table_lookup(by_value, sample);
    g_hash_table_add(by_value, sample);
}

// Put off until there is something to compare, which most reports never have.
static void enter_arrays(SampleIndex *self) {
    for (; self->entered < self->arrays->len; self->entered++) {
        GArray *array = self->arrays->pdata[self->entered];
        FOR_EACH_VALUE (ListedSample, sample, array) {
            if (sample->is_repeat)
                continue;
            chain(self->by_value, sample);
            add_to_count(self->sizes, sample, 1);
        }
    }
}

void identity_list_samples(const Series *series, const Series *into, Result *result,
                           GArray *samples) {
    const Origin *origin = NULL;
    ListedSample sample = {.series = into};
    for (guint i = 0; i < series->trial_count; i++) {
        const Trial *trial = &series->trials[i];
        if (trial->origin != origin) {
            origin = trial->origin;
            sample.source = result_text(result, origin->source);
            sample.invocation = result_text(result, origin->invocation);
            sample.boot = result_text(result, origin->boot);
        }
        sample.round = trial->round;
        sample.value = trial->value;
        g_array_append_val(samples, sample);
    }
    for (const Stated *block = series->stated; block; block = block->next) {
        sample = (ListedSample){into, result_text(result, block->source), .round = NO_ROUND,
                                .value = block->mean};
        if (block->count == 0)
            g_array_append_val(samples, sample);
    }
}

SampleIndex *sample_index_new(Result *result) {
    SampleIndex *self = NEW(SampleIndex, result, list_owning(g_array_unref), 0,
                            g_hash_table_new(hash_by_value, equal_by_value),
                            g_hash_table_new(hash_by_owner, equal_by_owner));
    GArray *held = g_array_new(false, false, sizeof(ListedSample));
    FOR_EACH (const Test, test, result->tests)
        FOR_EACH (const Run, run, result->runs)
            if (test_series(test, run))
                identity_list_samples(test_series(test, run), test_series(test, run), result, held);
    g_ptr_array_add(self->arrays, held);
    return self;
}

void sample_index_free(SampleIndex *self) {
    g_hash_table_unref(self->by_value);
    g_hash_table_unref(self->sizes);
    g_ptr_array_unref(self->arrays);
    g_free(self);
}

// What an offered source has in common with one that is held.
typedef struct {
    const ListedSample *example; // of the held one
    guint equal, telling;
    bool is_same;
} Overlap;

// The offered samples of one owner.
typedef struct {
    SampleIndex *held;
    const GPtrArray *samples;
    GHashTable *by_value, *sizes;
    GHashTable *overlaps; // by the held owner
} Offer;

static void find_overlaps(Offer *offer) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, offer->by_value);
    for (void *first = NULL; g_hash_table_iter_next(&each, &first, NULL);) {
        guint offered = 0;
        for (const ListedSample *at = first; at; at = at->next)
            offered++;
        const ListedSample *held = g_hash_table_lookup(offer->held->by_value, first);
        for (const ListedSample *at = held; at; at = at->next)
            add_to_count(counts, owner_of(at), 1);
        for (const ListedSample *at = held; at; at = at->next) {
            guint count = count_in(counts, owner_of(at));
            if (!g_hash_table_remove(counts, owner_of(at)))
                continue;
            if (!g_hash_table_contains(offer->overlaps, owner_of(at)))
                g_hash_table_insert(offer->overlaps, (char *)owner_of(at),
                                    NEW(Overlap, .example = at));
            Overlap *overlap = g_hash_table_lookup(offer->overlaps, owner_of(at));
            overlap->equal += MIN(count, offered);
            overlap->telling += count == 1 && offered == 1 && !isnan(at->value);
        }
    }
}

// How many samples would be equal if, in each series, one of the two held all of the other's.
static guint most_in_common(const Offer *offer, const ListedSample *example) {
    guint most = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, offer->sizes);
    for (void *series = NULL, *size = NULL; g_hash_table_iter_next(&each, &series, &size);) {
        ListedSample key = *example;
        key.series = series;
        most += MIN(GPOINTER_TO_UINT(size), count_in(offer->held->sizes, &key));
    }
    return most;
}

static bool is_same_source(const Offer *offer, const Overlap *overlap) {
    const ListedSample *offered = offer->samples->pdata[0];
    const ListedSample *held = overlap->example;
    if (is_one_name(owner_of(offered), owner_of(held)) ||
        (offered->invocation && offered->invocation == held->invocation))
        return true;
    bool same_path =
        path_in(offered->source) && text_is(path_in(offered->source), path_in(held->source));
    bool is_telling = overlap->telling >= TELLING_VALUES;
    bool is_whole = overlap->equal == offer->samples->len;
    // Samples of two different invocations are never the same, whatever their values.
    if ((!offered->source && offered->invocation) || !(same_path || is_telling || is_whole))
        return false;
    guint most = most_in_common(offer, held);
    if (overlap->equal == most && (same_path || is_telling))
        return true;
    bool is_near = is_telling && 2 * overlap->equal > most;
    if (is_near && same_path)
        warn(offer->held->result->warnings, "repeated",
             "A file was merged again after some of its values had changed, and both the old and "
             "the new values count. If they were corrections, merge into a new result.");
    else if (is_near || is_whole)
        warn(offer->held->result->warnings, "repeated",
             "Two files hold the same values, or nearly, and both count as samples. If one is a "
             "copy of the other, leave it out.");
    return is_near && same_path;
}

static guint hash_by_round(const void *key) {
    const ListedSample *sample = key;
    return (guint)design_mix_bits((guintptr)sample->boot + (guint)sample->round);
}

static gboolean equal_by_round(const void *left, const void *right) {
    const ListedSample *one = left;
    const ListedSample *other = right;
    return one->boot == other->boot && one->round == other->round;
}

// Each held sample stands for one offered sample of its value: that of its own round first, and
// else any, since a conversion may have lost the rounds.
static void mark_repeats(const Offer *offer, ListedSample *first) {
    g_autoptr(GHashTable) rounds = g_hash_table_new(hash_by_round, equal_by_round);
    guint unmatched = 0;
    guint without_round = 0;
    for (const ListedSample *at = g_hash_table_lookup(offer->held->by_value, first); at;
         at = at->next)
        if (((const Overlap *)g_hash_table_lookup(offer->overlaps, owner_of(at)))->is_same) {
            add_to_count(rounds, at, 1);
            unmatched++;
            without_round += at->round == NO_ROUND && !at->boot;
        }
    for (ListedSample *at = first; at; at = at->next)
        if (count_in(rounds, at) > 0) {
            add_to_count(rounds, at, -1);
            at->is_repeat = true;
            unmatched--;
            without_round -= at->round == NO_ROUND && !at->boot;
        }
    for (ListedSample *at = first; at && unmatched > 0; at = at->next)
        if (!at->is_repeat && (without_round > 0 || (at->round == NO_ROUND && !at->boot))) {
            at->is_repeat = true;
            unmatched--;
            without_round -= without_round > 0;
        }
}

// A file's new samples join the source of its earlier ones, so that their rounds still pair.
static void adopt(const Offer *offer, const ListedSample *example) {
    FOR_EACH (ListedSample, sample, offer->samples) {
        if (!sample->source || !example->source)
            continue;
        sample->source = example->source;
        if (sample->invocation && example->invocation)
            sample->invocation = example->invocation;
    }
}

static void add_owner(SampleIndex *self, const GPtrArray *samples) {
    g_autoptr(GHashTable) by_value = g_hash_table_new(hash_by_value, equal_by_value);
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) overlaps = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = samples->len; i-- > 0;) {
        chain(by_value, samples->pdata[i]);
        add_to_count(sizes, ((const ListedSample *)samples->pdata[i])->series, 1);
    }
    Offer offer = {self, samples, by_value, sizes, overlaps};
    find_overlaps(&offer);
    const Overlap *closest = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, overlaps);
    for (void *value = NULL; g_hash_table_iter_next(&each, NULL, &value);) {
        Overlap *overlap = value;
        overlap->is_same = is_same_source(&offer, overlap);
        if (overlap->is_same && (!closest || overlap->equal > closest->equal))
            closest = overlap;
    }
    if (!closest)
        return;
    g_hash_table_iter_init(&each, by_value);
    for (void *first = NULL; g_hash_table_iter_next(&each, &first, NULL);)
        mark_repeats(&offer, first);
    adopt(&offer, closest->example);
}

void sample_index_add(SampleIndex *self, GArray *offered) {
    enter_arrays(self);
    g_ptr_array_add(self->arrays, offered);
    if (g_hash_table_size(self->by_value) == 0)
        return;
    g_autoptr(Map) owners = map_owning(g_ptr_array_unref);
    FOR_EACH_VALUE (ListedSample, sample, offered)
        map_group(owners, text_or(owner_of(sample), ""), sample);
    FOR_EACH_ENTRY (owner, owners)
        add_owner(self, owner->value);
}

Pairing identity_pair(const GArray *samples, const GArray *others) {
    Pairing pairing = {g_array_new(false, false, sizeof(Sample)),
                       g_array_new(false, false, sizeof(Sample))};
    const Sample *other = (const Sample *)others->data;
    guint at = 0;
    FOR_EACH_VALUE (const Sample, sample, samples) {
        while (at < others->len && sample_order(&other[at], sample) < 0)
            at++;
        bool has_round = sample->round != NO_ROUND;
        bool is_shared = has_round && at < others->len && sample_order(&other[at], sample) == 0;
        bool ran_beside = (at < others->len && other[at].invocation == sample->invocation) ||
                          (at > 0 && other[at - 1].invocation == sample->invocation);
        if (is_shared)
            g_array_append_vals(pairing.shared, sample, 1);
        if (is_shared || !has_round || !ran_beside)
            g_array_append_vals(pairing.usable, sample, 1);
    }
    return pairing;
}

void pairing_clear(Pairing *pairing) {
    g_array_unref(pairing->shared);
    g_array_unref(pairing->usable);
}
