#include "result/cost_estimate.h"

#include "base/list.h"

#include <math.h>

const char *const basis_names[] = {"kernel time", "sampled kernel time", "exact counts",
                                   "calibration", NULL};
const char *const time_kind_names[] = {"CPU time", "wall time", NULL};
static const char *const source_names[] = {"unknown", "timed", "bounded", "published", NULL};

// docs/estimate.md lists these keys.
// clang-format off
#define FIELD(name, type, member) {.key = (name), .kind = CODEC_##type, offsetof(OWNER, member)}
#define CHOICE(name, member, choices) \
    {.key = (name), .kind = CODEC_CHOICE, offsetof(OWNER, member), .names = (choices)}
#define LIST(name, member, codec) \
    {.key = (name), .kind = CODEC_LIST, offsetof(OWNER, member), .inner = &(codec)}
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a member's name and parts of a key
#define RANGE(prefix, middle, member) \
    FIELD(prefix middle, NUMBER, member.likely), FIELD(prefix "low", NUMBER, member.low), \
    FIELD(prefix "high", NUMBER, member.high)
#define EVENT(name, event) \
    FIELD("counts." name, COUNT, counts[event]), \
    RANGE("prices." name ".", "seconds", event_prices[event])
// NOLINTEND(bugprone-macro-parentheses)

#define OWNER Price
const Codec price_codec = {sizeof(OWNER), (const CodecField[]){
    FIELD("mechanism", TEXT, mechanism),
    FIELD("per", TEXT, per),
    CHOICE("source", source, source_names),
    RANGE("", "seconds", seconds),
    FIELD("at_most", NUMBER, at_most),
    FIELD("at_most_cost", NUMBER, at_most_cost),
    FIELD("origin", TEXT, origin),
    {0}}};
#undef OWNER

#define OWNER MechanismCost
static const Codec mechanism_codec = {sizeof(OWNER), (const CodecField[]){
    FIELD("mechanism", TEXT, mechanism),
    RANGE("", "cost", cost),
    {0}}};
#undef OWNER

#define OWNER PathTime
static const Codec path_codec = {sizeof(OWNER), (const CodecField[]){
    FIELD("path", TEXT, path),
    FIELD("share", NUMBER, share),
    FIELD("seconds", NUMBER, seconds),
    {0}}};
#undef OWNER

#define OWNER ServiceCost
static const Codec service_codec = {sizeof(OWNER), (const CodecField[]){
    FIELD("name", TEXT, name),
    RANGE("", "cost", cost),
    RANGE("extra.", "seconds", extra),
    FIELD("cpu_seconds", NUMBER, cpu_seconds),
    {0}}};
#undef OWNER

#define OWNER CostEstimate
const Codec cost_estimate_codec = {sizeof(OWNER), (const CodecField[]){
    FIELD("test", TEXT, test),
    FIELD("subject", TEXT, subject),
    RANGE("", "cost", cost),
    CHOICE("of", of, time_kind_names),
    CHOICE("basis", basis, basis_names),
    LIST("by_mechanism", by_mechanism, mechanism_codec),
    LIST("where", where, path_codec),
    LIST("services", services, service_codec),
    RANGE("cpu.", "cost", cpu_cost),
    RANGE("extra.", "seconds", extra),
    FIELD("system", TEXT, system),
    FIELD("kernel", TEXT, kernel),
    FIELD("invocation", TEXT, invocation),
    FIELD("started", TEXT, started),
    FIELD("mechanisms", TEXTS, mechanisms),
    FIELD("emulated", FLAG, emulated),
    FIELD("counted_on", TEXT, counted_on),
    FIELD("counts_were_cut", FLAG, counts_were_cut),
    FIELD("calibration", TEXT, calibration),
    EVENT("system_calls", EVENT_CALL),
    EVENT("context_switches", EVENT_SWITCH),
    EVENT("page_faults", EVENT_FAULT),
    EVENT("interrupts", EVENT_INTERRUPT),
    RANGE("other_kernel_time.", "part", part_of_other_kernel_time),
    FIELD("only_reads_and_writes", FLAG, only_reads_and_writes),
    FIELD("seconds.watched", NUMBER, watched),
    FIELD("seconds.user", NUMBER, user),
    FIELD("seconds.system", NUMBER, system_time),
    FIELD("seconds.counting", NUMBER, counting),
    LIST("sequences", prices, price_codec),
    FIELD("warnings", TEXTS, warnings),
    FIELD("cannot_see", TEXTS, cannot_see),
    {0}}};
#undef OWNER
// clang-format on

void cost_estimate_free(CostEstimate *estimate) {
    codec_free(&cost_estimate_codec, estimate);
}

void price_free(Price *price) {
    codec_free(&price_codec, price);
}

static bool is_cost(Range cost) {
    return cost.low >= 0 && cost.likely >= cost.low && cost.high >= cost.likely;
}

static bool is_whole(const CostEstimate *estimate) {
    bool whole = estimate->invocation && estimate->system && estimate->test && estimate->subject &&
                 is_cost(estimate->cost);
    FOR_EACH (const MechanismCost, part, estimate->by_mechanism)
        whole &= part->mechanism && is_cost(part->cost);
    FOR_EACH (const PathTime, path, estimate->where)
        whole &= path->path != NULL;
    FOR_EACH (const ServiceCost, service, estimate->services)
        whole &= service->name && is_cost(service->cost);
    return whole;
}

bool cost_estimates_decode(const json_t *array, GPtrArray *estimates, GError **error) {
    if (!codec_decode_list(&cost_estimate_codec, array, estimates, error))
        return false;
    FOR_EACH (const CostEstimate, estimate, estimates)
        if (!is_whole(estimate))
            return refuse(error, "an estimate lacks a name or a cost");
    return true;
}

static char *identity_of(const CostEstimate *estimate) {
    return g_strjoin("\n", estimate->invocation, estimate->test, NULL);
}

void cost_estimates_merge(GPtrArray *into, const GPtrArray *from) {
    g_autoptr(GHashTable) held = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (const CostEstimate, estimate, from->len > 0 ? into : NULL)
        g_hash_table_add(held, identity_of(estimate));
    FOR_EACH (const CostEstimate, estimate, from)
        if (g_hash_table_add(held, identity_of(estimate)))
            g_ptr_array_add(into, codec_copy(&cost_estimate_codec, estimate));
}
