#include "measure/estimate/prices.h"

#include "base/codec.h"
#include "machine/cpu.h"

// A neighbour on the same core slows many batches in a row, so the turns are spread out.
enum { TURNS = 24 };
#define SECONDS_A_TURN "0.001"

#define CYCLES "instruction/100-cycles"
#define KERNEL_LIKE "instruction/callers"
#define NULL_CALL "syscall/null"
#define TRIP "switch/process-same-cpu"

Range range_with_error(double likely, double error) {
    double factor = exp(1.5 * error);
    return (Range){likely / factor, likely, likely * factor};
}

void prices_free(Prices *prices) {
    record_unref(prices->sheet);
    g_array_unref(prices->rows);
    g_free(prices);
}

const Mechanism *prices_row(const Prices *prices, const char *name) {
    const Mechanism *row = &g_array_index(prices->rows, Mechanism, 0);
    while (!text_is(row->name, name))
        row++;
    return row;
}

double prices_on(const Prices *prices, Occasion occasion) {
    double sum = 0;
    FOR_EACH (const Price, price, prices->sheet->prices)
        if (price->evidence != EVIDENCE_UNCHECKED && price_occasion(prices, price) == occasion)
            sum += price->seconds.likely;
    return sum;
}

// The callers are written for x86-64. Elsewhere they are taken to run as they were timed on Zen 3.
double prices_plain_branch(const Prices *prices) {
    double callers = isnan(prices->kernel_like) ? 1250 * prices->cycle : prices->kernel_like;
    return prices->model->work_a_branch * callers / (CALLERS_RETURNS + CALLERS_INDIRECT);
}

static double workload_seconds(const Prices *prices, const char *id) {
    return text_map_number(prices->sheet->timings, id);
}

static double instruction_seconds(const Prices *prices, const char *name) {
    return name ? workload_seconds(prices, label_printf("instruction/%s", name).text) : 0;
}

static double timed_seconds(const Prices *prices, Timing timing) {
    double extra =
        instruction_seconds(prices, timing.with) - instruction_seconds(prices, timing.without);
    return !timing.with ? NAN : extra < 0 ? 0 : extra / timing.times;
}

static double refill_level(const Prices *prices, const Mechanism *row, double seconds) {
    if (row->refill_timing.with)
        return timed_seconds(prices, row->refill_timing) * prices->model->barrier_refill_level;
    return row->flushes ? seconds * prices->model->entry_refill_level : 0;
}

void price_settle(const Prices *prices, Price *price, PriceSource source, double seconds) {
    const Mechanism *row = prices_row(prices, price->mechanism);
    bool is_measured = source == PRICE_TIMED || source == PRICE_CALIBRATED;
    price->source = source;
    price->refill = refill_level(prices, row, seconds);
    if (isnan(price->refill) || !(is_measured || row->is_checked)) {
        price->evidence = EVIDENCE_UNCHECKED;
        price->at_most = fmax(price->at_most, seconds);
        price->refill = fmax(price->refill, row->at_most_refill_cycles * prices->cycle);
        return;
    }
    price->evidence = is_measured ? EVIDENCE_MEASURED : EVIDENCE_PUBLISHED;
    price->seconds = range_with_error(seconds, is_measured ? prices->model->error_of_counts
                                                           : prices->model->error_of_published);
}

static void set_bound(Price *price, PriceSource source, double at_most, const char *origin) {
    price->source = source;
    price->at_most = at_most;
    text_replace(&price->origin, g_strdup(origin));
}

static bool take_settled(const Prices *prices, Price *price, const PriceSheet *known) {
    FOR_EACH (const Price, settled, known->prices)
        // What was only published is taken from today's table instead.
        if (text_is(settled->mechanism, price->mechanism) && settled->source != PRICE_PUBLISHED &&
            settled->source != PRICE_UNKNOWN && settled->seconds.likely >= 0 &&
            (settled->source != PRICE_BOUNDED ||
             prices_row(prices, price->mechanism)->is_checked)) {
            set_bound(price, settled->source, settled->at_most, settled->origin);
            price_settle(prices, price, settled->source, settled->seconds.likely);
            return true;
        }
    return false;
}

static void price_by_own_row(const Prices *prices, Price *price, const Mechanism *row) {
    double timed = timed_seconds(prices, row->timing);
    double bound = timed_seconds(prices, row->at_most_timing);
    price->at_most_cost = timed_seconds(prices, row->worst_case) /
                          instruction_seconds(prices, row->worst_case.without);
    if (timed >= fmax(row->least_timed_cycles * prices->cycle, 0))
        price_settle(prices, price, PRICE_TIMED, timed);
    else if (!isnan(price->at_most_cost))
        set_bound(price, PRICE_BOUNDED, NAN, "what a loop of its worst case loses");
    else if (!isnan(bound))
        set_bound(price, PRICE_BOUNDED, bound, row->origin);
    else if (row->at_most_cycles > 0)
        set_bound(price, PRICE_PUBLISHED, row->at_most_cycles * prices->cycle, row->origin);
    else if (row->at_most_cost > 0)
        set_bound(price, PRICE_PUBLISHED, NAN, row->origin);
    if (row->at_most_cost > 0)
        price->at_most_cost = row->at_most_cost;
}

// The mechanisms that have no price yet share equally what the crossing takes beyond `explained`.
static void bound_by_crossing(Prices *prices, bool on_switches, double whole, double explained) {
    g_autoptr(GPtrArray) unpriced = g_ptr_array_new();
    FOR_EACH (Price, price, isnan(whole) ? NULL : prices->sheet->prices) {
        Occasion occasion = price_occasion(prices, price);
        if (price->source == PRICE_UNKNOWN &&
            (on_switches ? occasion == ON_SWITCH || occasion == ON_PROCESS_SWITCH
                         : occasion <= ON_TRAP))
            g_ptr_array_add(unpriced, price);
    }
    FOR_EACH (Price, price, unpriced) {
        set_bound(price, PRICE_BOUNDED, whole,
                  on_switches ? "a whole context switch" : "a whole system call");
        price_settle(prices, price, PRICE_BOUNDED, fmax(whole - explained, 0) / unpriced->len);
    }
}

static void bound_by_crossings(Prices *prices) {
    double each_return = prices_on(prices, ON_RETURN);
    double call = workload_seconds(prices, NULL_CALL);
    double plain_call = PLAIN_CALL_CYCLES * prices->cycle;
    prices->call = call;
    bound_by_crossing(prices, false, call,
                      plain_call + BRANCHES_IN_CALL * each_return + prices_on(prices, ON_ENTRY) +
                          prices_on(prices, ON_CALL));
    // A round trip is two switches and four calls.
    double trip = workload_seconds(prices, TRIP);
    bound_by_crossing(prices, true, trip / 2 - 2 * call,
                      PLAIN_SWITCH_CYCLES * prices->cycle + BRANCHES_IN_SWITCH * each_return +
                          prices_on(prices, ON_SWITCH) + prices_on(prices, ON_PROCESS_SWITCH));
    prices->switching = fmax(trip / 2 - 2 * call, PLAIN_SWITCH_CYCLES * prices->cycle);
}

Prices *prices_from(const PricedMachine *machine, const Model *model) {
    Prices *prices = NEW(Prices, model, machine->core, record_new(&price_sheet_codec),
                         .rows = g_array_new(false, false, sizeof(Mechanism)));
    text_map_merge(prices->sheet->timings, machine->known->timings, true);
    double cycle = workload_seconds(prices, CYCLES) / 100;
    prices->cycle = isnan(cycle) ? machine->cycle : cycle;
    prices->kernel_like = workload_seconds(prices, KERNEL_LIKE);
    FOR_EACH (const char, name, machine->mechanisms) {
        Mechanism row = mechanism_as_paid(name, machine->mechanisms, machine->cpu);
        g_array_append_val(prices->rows, row);
        Price *price = record_new(&price_codec);
        price->mechanism = g_strdup(name);
        price->per = g_strdup(mechanism_per(&row));
        price->evidence = EVIDENCE_UNCHECKED;
        g_ptr_array_add(prices->sheet->prices, price);
        if (!take_settled(prices, price, machine->known))
            price_by_own_row(prices, price, &row);
    }
    // A published price for each return is needed to tell what else a crossing holds.
    for (int is_crossing = 0; is_crossing < 2; is_crossing++) {
        if (is_crossing)
            bound_by_crossings(prices);
        FOR_EACH (Price, price, prices->sheet->prices) {
            double cycles = microarchitecture_cycles(machine->core, price->mechanism);
            if (price->source != PRICE_UNKNOWN || isnan(cycles) ||
                (price_occasion(prices, price) <= ON_CALL) != is_crossing)
                continue;
            price->origin = g_strdup(machine->core->origin);
            price_settle(prices, price, PRICE_PUBLISHED, cycles * prices->cycle);
        }
    }
    return prices;
}

double worker_number(const char *output, const char *label) {
    g_autofree char *number = text_find(output, label_printf("(?m)^%s: (\\S+)", label).text);
    return number ? g_ascii_strtod(number, NULL) : NAN;
}

static Texts *workloads_to_time(const Texts *mechanisms, Traits cpu) {
    Texts *ids = texts_from_strv((char *[]){CYCLES, KERNEL_LIKE, NULL_CALL, TRIP, NULL});
    FOR_EACH (const char, name, mechanisms) {
        Mechanism row = mechanism_as_paid(name, mechanisms, cpu);
        const Timing timings[] = {row.timing, row.at_most_timing, row.worst_case,
                                  row.refill_timing};
        for (size_t i = 0; i < G_N_ELEMENTS(timings); i++)
            FOR_EACH_OF (side, timings[i].with, timings[i].without)
                texts_add_once(ids, label_printf("instruction/%s", side).text);
    }
    return ids;
}

Prices *prices_measure(const Texts *mechanisms, GError **error) {
    Traits traits = cpu_traits_here();
    g_autoptr(Texts) ids = workloads_to_time(mechanisms, traits);
    g_autoptr(PriceSheet) timed = record_new(&price_sheet_codec);
    g_autofree char *worker = path_of_worker(false);
    for (int turn = 0; turn < TURNS && interrupt_check(NULL); turn++)
        FOR_EACH (const char, id, ids) {
            g_autofree char *output = NULL;
            if (program_run(ARGUMENTS(worker, id, "--quickest", SECONDS_A_TURN), &output, NULL))
                text_map_put_number(timed->timings, id,
                                    fmin(text_map_number(timed->timings, id),
                                         worker_number(output, "each") * 1e-9));
        }
    if (!interrupt_check(error))
        return NULL;
    if (!map_get(timed->timings, NULL_CALL) || !map_get(timed->timings, CYCLES))
        return fail_null(error, "a system call could not be timed; 'mitibench run syscall/null -c "
                                "plain:' shows why");
    g_autoptr(Cpu) cpu = cpu_here();
    // Another CPU's figures never stand in for what this one could not time.
    static const Microarchitecture nothing_published;
    Prices *prices = prices_from(
        &(PricedMachine){mechanisms, traits, &nothing_published, timed, NAN}, &fitted_model);
    prices->core = microarchitecture_named(cpu->microarchitecture);
    return prices;
}
