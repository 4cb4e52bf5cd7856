#include "measure/estimate/forecast.h"

#include "base/codec.h"
#include "measure/estimate/charges.h"
#include "measure/estimate/kernel_paths.h"

// The work, and what it is charged, if the kernel's time was some given number of seconds.
typedef struct {
    KernelWork work;
    GArray *charges;
    double plain; // CPU seconds with no mitigation, on the machine that pays
    bool was_cut;
} Bill;

static void bill_clear(Bill *bill) {
    g_array_unref(bill->charges);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bill, bill_clear)

#define charge_at(bill, index) (&g_array_index((bill)->charges, Charge, index))

// The scheduler fills one thread of each core before it uses their siblings.
static double busy_siblings(const Observation *observation, const Payer *payer) {
    return payer->has_smt && observation->busy_share > 0.5
               ? 2 - 1 / fmin(observation->busy_share, 1)
               : 0;
}

// No kernel code was seen to run at more than twice the usual speed.
static double least_plain_seconds(const KernelWork *work, const Prices *prices, double cpu) {
    double usual = work->occasions[ON_ENTRY] * PLAIN_CALL_CYCLES * prices->cycle +
                   work_branches(*work) * prices_plain_branch(prices);
    return CLAMP(usual / 2, cpu / 100, cpu / 2);
}

static bool is_branch(const Charge *charge) {
    return charge->row->paid_on == ON_RETURN || charge->row->paid_on == ON_INDIRECT_BRANCH;
}

static bool is_counted_branch(const Charge *charge) {
    return is_branch(charge) && !charge->is_from_time;
}

// What a bill takes to be true, of the two things that decide how much of the time is plain.
typedef struct {
    double kernel;           // seconds
    double counted_branches; // their extra time, as a multiple of count times price
} Premise;

static Bill bill_here(const Observation *observation, const Payer *here, Premise premise) {
    Bill bill = {.work = kernel_work_of(observation, here->prices, premise.kernel)};
    double cpu = tally_cpu(&observation->used);
    bill.charges =
        charges_of(observation, &bill.work, here->prices, busy_siblings(observation, here));
    for (guint i = 0; i < bill.charges->len; i++)
        if (is_counted_branch(charge_at(&bill, i)))
            charge_at(&bill, i)->direct *= premise.counted_branches;
    Remainder rest =
        charges_take_from(bill.charges, cpu, least_plain_seconds(&bill.work, here->prices, cpu));
    bill.plain = rest.plain;
    bill.was_cut = rest.was_cut;
    if (observation_basis(observation) != BASIS_COUNTS) {
        bill.work.occasions[ON_RETURN] *= rest.warm;
        bill.work.occasions[ON_INDIRECT_BRANCH] *= rest.warm;
    }
    return bill;
}

// How many times as long the same plain work takes there.
static double slowness(const Prices *here, const Prices *there) {
    double clock = there->cycle / here->cycle;
    double narrowness = there->kernel_like / here->kernel_like / clock;
    if (isnan(narrowness) && here->core->width > 0 && there->core->width > 0)
        narrowness = (double)here->core->width / there->core->width;
    return clock * (isnan(narrowness) ? 1 : narrowness);
}

static Bill bill_of(const Observation *observation, const Payer *here, const Payer *there,
                    Premise premise) {
    Bill bill = bill_here(observation, here, premise);
    if (there == here)
        return bill;
    bill_clear(&bill);
    bill.charges =
        charges_of(observation, &bill.work, there->prices, busy_siblings(observation, there));
    // In a virtual machine, most of a switch is a wait for the hypervisor, and no part of the work.
    if (here->is_virtual && !there->is_virtual)
        bill.plain -= fmin(bill.work.switching,
                           bill.plain - least_plain_seconds(&bill.work, here->prices, bill.plain));
    bill.plain *= slowness(here->prices, there->prices);
    return bill;
}

bool forecast_counts_overflow(const Observation *observation, const Payer *here) {
    g_auto(Bill) bill =
        bill_here(observation, here, (Premise){observation->used.of[TALLY_SYSTEM], 1});
    return bill.was_cut;
}

// One observation, billed on the low, likeliest and high premise.
typedef struct {
    const Observation *observation;
    const Payer *there;
    bool is_elsewhere;
    Bill low, likely, high;
} Bills;

// The error that the premises leave out.
static double error_of(const Bills *bills, const Charge *charge) {
    const Model *model = bills->there->prices->model;
    const double of_basis[] = {[BASIS_KERNEL_TIME] = model->error_of_kernel_time,
                               [BASIS_SAMPLES] = model->error_of_samples,
                               [BASIS_COUNTS] = 0};
    Basis basis = observation_basis(bills->observation);
    Occasion occasion = charge->row->paid_on;
    double error = model->error_of_published;
    if (is_branch(charge))
        error = bills->is_elsewhere ? fmax(error, of_basis[basis]) : of_basis[basis];
    else if (charge->row->refill_timing.with)
        error =
            bills->is_elsewhere ? fmax(error, model->error_of_barriers) : model->error_of_barriers;
    else if (occasion <= ON_CALL && basis != BASIS_COUNTS &&
             !bills->observation->counted_every_call)
        error = hypot(error, model->error_of_inferred_calls);
    if (charge->price->source == PRICE_CALIBRATED)
        error =
            hypot(error, charge->price->seconds.likely > 0
                             ? log(charge->price->seconds.high / charge->price->seconds.likely) / 2
                             : 0);
    return error;
}

// What is wrongly taken for extra time is missing from the plain time too, so the error of a count
// times a price grows with the cost.
static double whole_error_of(const Bills *bills, const Charge *charge) {
    if (bills->is_elsewhere || !is_counted_branch(charge))
        return error_of(bills, charge);
    return hypot(error_of(bills, charge), bills->there->prices->model->error_of_counts *
                                              (1 + charge->direct / bills->likely.plain));
}

static double cost_in(const Bill *bill, guint index) {
    return charge_extra(charge_at(bill, index), bill->plain) / bill->plain;
}

// Where the price is this CPU's and the entries were counted, only the refills are in much doubt.
static double certain_cost(const Bills *bills, guint index) {
    const Charge *charge = charge_at(&bills->likely, index);
    if (bills->is_elsewhere || charge->row->paid_on > ON_CALL ||
        charge->price->source == PRICE_CALIBRATED)
        return 0;
    const Observation *observation = bills->observation;
    double counted =
        observation->counted_every_call || observation_basis(observation) == BASIS_COUNTS
            ? 1
            : fmax(observation->used.of[TALLY_TRANSFERS] / bills->likely.work.occasions[ON_ENTRY],
                   0);
    double plain =
        bills->likely.plain + charge_extra(charge, bills->likely.plain) - charge->direct * counted;
    return range_with_error(charge->direct * counted / plain,
                            bills->there->prices->model->error_of_counts)
        .low;
}

// The model's error and that of the sampling are independent, so their logarithms add as squares.
static Range cost_of_charge(const Bills *bills, guint index) {
    double likely = cost_in(&bills->likely, index);
    double ends[] = {cost_in(&bills->low, index), cost_in(&bills->high, index)};
    double reach = log(range_with_error(1, error_of(bills, charge_at(&bills->likely, index))).high);
    double most = fmax(fmax(ends[0], ends[1]), likely);
    if (likely == 0)
        return (Range){0, 0, most * exp(reach)};
    double least = fmin(fmin(ends[0], ends[1]), likely);
    double low = likely / exp(hypot(reach, log(least / likely)));
    return (Range){fmax(low, fmin(certain_cost(bills, index), likely)), likely,
                   likely * exp(hypot(reach, log(most / likely)))};
}

static double bound_of_charge(const Bills *bills, guint index) {
    const Charge *charge = charge_at(&bills->high, index);
    double cost = bills->is_elsewhere && charge->row->paid_on < ON_USER_CODE
                      ? cost_in(&bills->high, index)
                      : charge_bound_within(charge, bills->high.plain);
    return charge->row->paid_on < ON_USER_CODE
               ? range_with_error(cost, error_of(bills, charge)).high
               : cost;
}

static int dearest_first(const void *left, const void *right) {
    double first = (*(MechanismCost *const *)left)->cost.likely;
    double second = (*(MechanismCost *const *)right)->cost.likely;
    return (first < second) - (first > second);
}

// These costs are of the CPU time.
static void put_mechanisms(CostEstimate *estimate, const Bills *bills) {
    estimate->cpu_cost = (Range){0, 0, 0};
    double weighted_error = 0;
    for (guint i = 0; i < bills->likely.charges->len; i++) {
        const Charge *charge = charge_at(&bills->likely, i);
        const char *name = charge->price->mechanism;
        texts_add(estimate->mechanisms, name);
        g_ptr_array_add(estimate->prices, record_copy(charge->price));
        if (!charge_is_checked(charge)) {
            UncheckedCost part = {g_strdup(name), .at_most = bound_of_charge(bills, i)};
            estimate->cpu_cost.high += fmax(part.at_most, 0);
            g_ptr_array_add(estimate->unchecked, record_adopt(&unchecked_cost_codec, &part));
            continue;
        }
        MechanismCost part = {g_strdup(name), cost_of_charge(bills, i),
                              .evidence = charge->price->evidence};
        estimate->cpu_cost = range_add_scaled(estimate->cpu_cost, part.cost, 1);
        weighted_error += part.cost.likely * whole_error_of(bills, charge);
        g_ptr_array_add(estimate->by_mechanism, record_adopt(&mechanism_cost_codec, &part));
    }
    g_ptr_array_sort(estimate->by_mechanism, dearest_first);
    // Half of all normal errors are within 0.674 of their standard deviation.
    estimate->known_error = sinh(0.674 * weighted_error / estimate->cpu_cost.likely);
}

static double extra_within(double cpu, double cost) {
    return cpu * cost / (1 + cost);
}

// A part's own range moves only that part, as switching it alone would show.
static Range extra_of_part(Range part, double all, double cpu) {
    double others = 1 + all - part.likely;
    return (Range){extra_within(cpu, part.low / others), extra_within(cpu, part.likely / others),
                   extra_within(cpu, part.high / others)};
}

// A program that waits gains only where it works; one on several CPUs gains on all at once.
static void put_times(CostEstimate *estimate, double cpu, double wall) {
    Range all = estimate->cpu_cost;
    estimate->extra = extra_of_part(all, all.likely, cpu);
    double waiting = fmax(wall - cpu, 0);
    Range diluted = {1 / (1 + waiting * (1 + all.low) / cpu),
                     1 / (1 + waiting * (1 + all.likely) / cpu),
                     1 / (1 + waiting * (1 + all.high) / cpu)};
    estimate->cost =
        (Range){all.low * diluted.low, all.likely * diluted.likely, all.high * diluted.high};
    FOR_EACH (MechanismCost, part, estimate->by_mechanism) {
        part->extra = extra_of_part(part->cost, all.likely, cpu);
        double likely = part->cost.likely * diluted.likely;
        part->cost = (Range){fmin(part->cost.low * diluted.low, likely), likely,
                             fmax(part->cost.high * diluted.high, likely)};
    }
    FOR_EACH (UncheckedCost, part, estimate->unchecked)
        part->at_most *= diluted.likely;
}

static int longest_first(const void *left, const void *right) {
    double first = (*(PathTime *const *)left)->seconds;
    double second = (*(PathTime *const *)right)->seconds;
    return (first < second) - (first > second);
}

static void put_where(CostEstimate *estimate, const Observation *observation,
                      const KernelWork *work, double kernel) {
    Samples weights = {.kernel = {[PATH_ENTRY] = work->crossing,
                                  [PATH_SCHEDULING] = work->switching,
                                  [PATH_COPYING] = work->copying,
                                  [PATH_OTHER] = work->ordinary}};
    if (observation_has_samples(observation))
        weights = observation->samples;
    for (KernelPath path = 0; path < PATH_KINDS; path++) {
        double share = weights.kernel[path] / samples_in_kernel(&weights);
        if (share > 0)
            g_ptr_array_add(
                estimate->where,
                record_adopt(&path_time_codec,
                             &(PathTime){g_strdup(kernel_path_name(path)), share * kernel, share}));
    }
    g_ptr_array_sort(estimate->where, longest_first);
}

static Range paid_on(const CostEstimate *estimate, const Prices *prices, Occasion first,
                     Occasion second) {
    Range sum = {0, 0, 0};
    FOR_EACH (const Price, price, estimate->prices)
        if (price->evidence != EVIDENCE_UNCHECKED &&
            (price_occasion(prices, price) == first || price_occasion(prices, price) == second))
            sum = range_add_scaled(sum, price->seconds, 1);
    return sum;
}

static void put_event_prices(CostEstimate *estimate, const Prices *prices, const KernelWork *work) {
    Range *each = estimate->event_prices;
    each[EVENT_CALL] = paid_on(estimate, prices, ON_ENTRY, ON_CALL);
    each[EVENT_FAULT] = each[EVENT_INTERRUPT] = paid_on(estimate, prices, ON_ENTRY, ON_TRAP);
    each[EVENT_SWITCH] = paid_on(estimate, prices, ON_SWITCH, ON_PROCESS_SWITCH);
    Range part = {0, 0, 0};
    FOR_EACH (const MechanismCost, cost, work->ordinary > 0 ? estimate->by_mechanism : NULL)
        if (price_occasion(prices, cost) >= ON_RETURN)
            part = range_add_scaled(part, cost->extra, 1 / work->ordinary);
    estimate->part_of_other_kernel_time =
        (Range){fmin(part.low, 1), fmin(part.likely, 1), fmin(part.high, 1)};
}

static void put_observed(CostEstimate *estimate, const Observation *observation) {
    const double *used = observation->used.of;
    memcpy(estimate->counts, used, sizeof estimate->counts);
    if (!observation->counted_every_call)
        estimate->counts[EVENT_CALL] = used[TALLY_TRANSFERS];
    estimate->only_reads_and_writes =
        !observation->counted_every_call && !isnan(used[TALLY_TRANSFERS]);
    estimate->reads_and_writes = used[TALLY_TRANSFERS];
    estimate->bytes = used[TALLY_BYTES];
    estimate->pages = used[TALLY_PAGES];
    estimate->process_starts = used[TALLY_STARTS];
    estimate->packets = used[TALLY_PACKETS];
    estimate->wakings = used[TALLY_WAKINGS];
    estimate->process_switches = round(used[EVENT_SWITCH] * observation->share_between_processes);
    estimate->split_samples = observation->split_samples;
    estimate->code_bytes = observation->code_bytes;
    estimate->busy_share = observation->busy_share;
    estimate->watched = observation->watched;
    estimate->user = used[TALLY_USER];
    estimate->system_time = used[TALLY_SYSTEM];
    estimate->counting = observation->counting;
    estimate->basis = observation_basis(observation);
    if (estimate->basis == BASIS_COUNTS)
        estimate->counted_on = g_strdup(observation->exact.kernel);
}

CostEstimate *forecast(const Observation *observation, const Payer *here, const Payer *there) {
    Range kernel = kernel_seconds(observation, here->prices->model);
    Range counted = range_with_error(1, here->prices->model->error_of_counts);
    g_auto(Bill) low = bill_of(observation, here, there, (Premise){kernel.low, counted.low});
    g_auto(Bill) likely = bill_of(observation, here, there, (Premise){kernel.likely, 1});
    g_auto(Bill) high = bill_of(observation, here, there, (Premise){kernel.high, counted.high});
    Bills bills = {observation, there, there != here, low, likely, high};

    CostEstimate *estimate = record_new(&cost_estimate_codec);
    put_observed(estimate, observation);
    put_mechanisms(estimate, &bills);
    // How long the work would wait on another machine is not known.
    double wall = bills.is_elsewhere ? NAN : observation->wall;
    estimate->of = isnan(wall) ? OF_CPU_TIME : OF_WALL_TIME;
    put_times(estimate, likely.plain * (1 + estimate->cpu_cost.likely), wall);
    put_where(estimate, observation, &likely.work, kernel.likely);
    put_event_prices(estimate, there->prices, &likely.work);
    text_map_merge(estimate->timings, there->prices->sheet->timings, true);
    estimate->likely_calls = round(likely.work.occasions[ON_CALL]);
    estimate->counts_were_cut = likely.was_cut;
    return estimate;
}
