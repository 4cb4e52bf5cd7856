#include "base/codec.h"
#include "measure/estimate/blind_spots.h"
#include "measure/estimate/calibration.h"
#include "measure/estimate/code_bytes.h"
#include "measure/estimate/kernel_work.h"

#define NANO 1e-9

// A CPU of 4 GHz on which a return thunk costs 7 ns and a retpoline 8. An IBPB takes 800 ns, and
// the callers then 3 µs more. programs/worker/x86_64/callers.c has their numbers of branches.
static PriceSheet *planted_timings(double null_call, bool has_switches) {
    static const struct {
        const char *name;
        double nanoseconds;
    } timings[] = {{"100-cycles", 25},
                   {"callers", 300},
                   {"callers-safe-ret", 300 + 168 * 7},
                   {"callers-retpoline", 300 + 56 * 8},
                   {"callers-lfence", 300},
                   {"callers-return-thunk", 400},
                   {"verw", 100},
                   {"lfence", 5},
                   {"rsb-fill", 30},
                   {"bhb-clear", 40},
                   {"ibpb", 1000},
                   {"ibpb-reference", 200},
                   {"ibpb-callers", 9000},
                   {"ibpb-callers-reference", 6000},
                   {"ssbd", 300},
                   {"ssbd-reference", 100}};
    PriceSheet *sheet = record_new(&price_sheet_codec);
    for (size_t i = 0; i < G_N_ELEMENTS(timings); i++)
        if (has_switches || !text_has(timings[i].name, "ibpb"))
            text_map_put_number(sheet->timings,
                                label_printf("instruction/%s", timings[i].name).text,
                                timings[i].nanoseconds * NANO);
    text_map_put_number(sheet->timings, "syscall/null", null_call);
    text_map_put_number(sheet->timings, "switch/process-same-cpu", 6000 * NANO);
    return sheet;
}

static Prices *prices_with(const char *names, Traits cpu, const char *core, PriceSheet *taken) {
    g_autoptr(PriceSheet) sheet = taken;
    g_auto(GStrv) words = text_words(names);
    g_autoptr(Texts) mechanisms = texts_from_strv(words);
    return prices_from(
        &(PricedMachine){mechanisms, cpu, microarchitecture_named(core), sheet, 0.25 * NANO},
        &fitted_model);
}

static Prices *prices_for(const char *names, double null_call) {
    return prices_with(names, 0, NULL, planted_timings(null_call, true));
}

static Price *price_at(const Prices *prices, guint position) {
    return prices->sheet->prices->pdata[position];
}

#define assert_near(found, wanted) g_assert_cmpfloat_with_epsilon(found, wanted, 1e-6 * (wanted))

static Observation kernel_time(double user, double system) {
    return (Observation){.used = {{[TALLY_USER] = user, [TALLY_SYSTEM] = system}},
                         .code_bytes = 100000,
                         .asks_ssbd = 1,
                         .asks_stibp = 1,
                         .wall = NAN,
                         .watched = user + system,
                         .split_samples = 10000};
}

static CostEstimate *estimate_of(const Observation *observation, const Prices *prices) {
    Payer here = {prices, false, false};
    return forecast(observation, &here, &here);
}

static double cost_of(const Observation *observation, const Prices *prices) {
    g_autoptr(CostEstimate) estimate = estimate_of(observation, prices);
    return estimate->cost.likely;
}

static double extra_of(const Observation *observation, const Prices *prices) {
    g_autoptr(CostEstimate) estimate = estimate_of(observation, prices);
    return estimate->extra.likely;
}

static void a_price_that_timed_as_nothing_is_named(void) {
    g_autoptr(Prices) prices = prices_for("retpoline-lfence safe-ret", 500 * NANO);
    Observation observation = kernel_time(1, 1);
    g_autoptr(CostEstimate) estimate = estimate_of(&observation, prices);
    estimate_state_limits(estimate, &observation, prices, NULL);
    g_autofree char *unseen = texts_join(estimate->cannot_see, " ");
    g_assert_true(text_has(unseen, "The price of retpoline-lfence, which was too small"));
    g_assert_false(text_has(unseen, "safe-ret"));
}

static void what_cannot_be_timed_is_bounded_or_unchecked(void) {
    g_autoptr(Prices) prices =
        prices_with("pti verw eibrs ibpb bhi-dis", 0, NULL, planted_timings(500 * NANO, false));
    // The call is about 50 ns of its own, 100 of VERW and 350 of page table isolation.
    g_assert_cmpfloat_with_epsilon(price_at(prices, 0)->seconds.likely, 350 * NANO, 15 * NANO);
    g_assert_cmpfloat(price_at(prices, 0)->at_most, ==, 500 * NANO);
    g_assert_cmpint(price_at(prices, 0)->evidence, ==, EVIDENCE_PUBLISHED);
    g_assert_cmpint(price_at(prices, 1)->evidence, ==, EVIDENCE_MEASURED);
    for (guint i = 2; i < 5; i++) {
        g_assert_cmpint(price_at(prices, i)->evidence, ==, EVIDENCE_UNCHECKED);
        g_assert_true(isnan(price_at(prices, i)->seconds.likely) &&
                      price_at(prices, i)->at_most > 0);
    }
}

static void a_verw_that_cleared_nothing_is_priced_by_the_null_call(void) {
    PriceSheet *sheet = planted_timings(450 * NANO, false);
    text_map_put_number(sheet->timings, "instruction/verw", 15 * NANO);
    g_autoptr(Prices) prices = prices_with("verw", 0, NULL, sheet);
    g_assert_cmpint(price_at(prices, 0)->source, ==, PRICE_BOUNDED);
    g_assert_cmpfloat_with_epsilon(price_at(prices, 0)->seconds.likely, 400 * NANO, 15 * NANO);
}

static void an_unchecked_mechanism_only_raises_the_top_of_the_range(void) {
    g_autoptr(Prices) without = prices_for("rsb-fill", 100 * NANO);
    g_autoptr(Prices) with = prices_for("bhi-dis ssbd stibp rsb-fill", 100 * NANO);
    Observation observation = kernel_time(1, 1);
    observation.used.of[EVENT_SWITCH] = 1e4;
    observation.asks_ssbd = 0.5;
    g_autoptr(CostEstimate) plain = estimate_of(&observation, without);
    g_autoptr(CostEstimate) more = estimate_of(&observation, with);
    g_assert_cmpuint(more->by_mechanism->len, ==, 1);
    assert_near(more->cost.likely, plain->cost.likely);
    const UncheckedCost *const *unchecked = (const UncheckedCost *const *)more->unchecked->pdata;
    g_assert_cmpfloat(unchecked[0]->at_most, >, 0.01);
    // The worst case takes three times as long, and half of the subject asks for SSBD.
    assert_near(unchecked[1]->at_most, 1);
    g_assert_true(isnan(unchecked[2]->at_most));
    assert_near(more->cost.high, plain->cost.high + unchecked[0]->at_most + 1);
}

static void exact_counts_are_multiplied_by_the_prices(void) {
    g_autoptr(Prices) prices = prices_for("retpoline safe-ret bhb-clear", 300 * NANO);
    Observation observation = kernel_time(1, 1);
    observation.exact = (ExactCounts){{[COUNT_RETURNS] = 5e7,
                                       [COUNT_INDIRECT_BRANCHES] = 5e6,
                                       [COUNT_ENTRIES] = 1e6,
                                       [COUNT_SYSTEM_CALLS] = 1e6},
                                      "6.1"};
    g_autoptr(CostEstimate) estimate = estimate_of(&observation, prices);
    double extra = 0.35 + 0.04 + 0.04;
    assert_near(estimate->extra.likely, extra);
    assert_near(estimate->cost.likely, extra / (2 - extra));
    const MechanismCost *dearest = estimate->by_mechanism->pdata[0];
    g_assert_cmpstr(dearest->mechanism, ==, "safe-ret");
    assert_near(dearest->extra.likely, 0.35);
    observation.wall = 10;
    assert_near(cost_of(&observation, prices), extra / (10 - extra));
}

// Half of the time is extra, so an error in it moves the plain time by as much the other way.
static void the_error_of_counts_is_one_of_the_extra_time(void) {
    g_autoptr(Prices) prices = prices_for("safe-ret", 300 * NANO);
    Observation observation = kernel_time(7, 7);
    observation.exact = (ExactCounts){{[COUNT_RETURNS] = 1e9}, "6.1"};
    g_autoptr(CostEstimate) estimate = estimate_of(&observation, prices);
    Range extra = range_with_error(7, fitted_model.error_of_counts);
    assert_near(estimate->cost.low, extra.low / (14 - extra.low));
    assert_near(estimate->cost.high, extra.high / (14 - extra.high));
}

static void a_core_that_does_less_in_a_cycle_meets_fewer_branches(void) {
    g_autoptr(Prices) wide = prices_for("safe-ret", 100 * NANO);
    PriceSheet *sheet = planted_timings(100 * NANO, true);
    text_map_put_number(sheet->timings, "instruction/callers", 600 * NANO);
    text_map_put_number(sheet->timings, "instruction/callers-safe-ret", (600 + 168 * 7) * NANO);
    g_autoptr(Prices) narrow = prices_with("safe-ret", 0, NULL, sheet);
    Observation observation = kernel_time(0, 1);
    observation.counted_every_call = true;
    g_assert_cmpfloat_with_epsilon(cost_of(&observation, wide) / cost_of(&observation, narrow), 2,
                                   0.01);
}

static void counts_of_other_work_give_no_figure(void) {
    g_autoptr(Prices) prices = prices_for("safe-ret", 150 * NANO);
    Observation observation = kernel_time(0, 1);
    const struct {
        double returns;
        bool fits, overflows;
    } cases[] = {{9e4, false, false}, {9e7, true, false}, {1.5e8, true, true}, {9e10, false, true}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        observation.exact = (ExactCounts){{[COUNT_RETURNS] = cases[i].returns}, "6.1"};
        g_assert_cmpint(observation_fits_counts(&observation, prices, NULL), ==, cases[i].fits);
        g_assert_cmpint(forecast_counts_overflow(&observation, &(Payer){prices, false, false}), ==,
                        cases[i].overflows);
    }
    observation.exact = (ExactCounts){{[COUNT_RETURNS] = 9e7, [COUNT_SYSTEM_CALLS] = 1e5}, "6.1"};
    observation.used.of[TALLY_TRANSFERS] = 3e5;
    g_assert_false(observation_fits_counts(&observation, prices, NULL));
}

static void bulk_copying_is_not_charged_as_branches(void) {
    g_autoptr(Prices) prices = prices_for("safe-ret retpoline", 150 * NANO);
    Observation observation = kernel_time(0, 1);
    g_assert_cmpfloat(cost_of(&observation, prices), >, 1);
    Observation by_bytes = observation;
    by_bytes.used.of[TALLY_BYTES] = 2e10;
    by_bytes.used.of[TALLY_TRANSFERS] = 2e4;
    g_assert_cmpfloat(cost_of(&by_bytes, prices), <, 0.1);
    // Counting every call does not make the transfers look smaller.
    by_bytes.counted_every_call = true;
    by_bytes.used.of[EVENT_CALL] = 1e5;
    g_autoptr(CostEstimate) counted = estimate_of(&by_bytes, prices);
    g_assert_cmpfloat(counted->reads_and_writes, ==, 2e4);
    g_assert_cmpfloat(counted->cost.likely, <, 0.1);
    observation.samples.kernel[PATH_COPYING] = 980;
    observation.samples.kernel[PATH_FILES] = 20;
    g_assert_cmpfloat(cost_of(&observation, prices), <, 0.1);
}

static void short_processes_pay_though_no_tick_saw_them(void) {
    g_autoptr(Prices) prices = prices_for("safe-ret", 150 * NANO);
    Observation observation = kernel_time(1, 0);
    observation.split_samples = 250;
    observation.used.of[TALLY_STARTS] = 100;
    g_assert_cmpfloat(cost_of(&observation, prices), ==, 0);
    observation.used.of[TALLY_STARTS] = 2500;
    g_assert_cmpfloat(cost_of(&observation, prices), >, 0.2);
}

// A million calls in a second, with 350 ns of page table isolation in each.
static void calls_that_were_not_counted_still_pay(void) {
    g_autoptr(Prices) prices = prices_for("pti", 400 * NANO);
    Observation observation = kernel_time(0.2, 0.8);
    g_autoptr(CostEstimate) inferred = estimate_of(&observation, prices);
    observation.used.of[EVENT_CALL] = 1e6;
    observation.counted_every_call = true;
    g_autoptr(CostEstimate) counted = estimate_of(&observation, prices);
    g_assert_cmpfloat(counted->extra.likely, >, 0.35);
    g_assert_cmpfloat(counted->cost.likely, >, inferred->cost.low);
    g_assert_cmpfloat(counted->cost.likely, <, inferred->cost.high);
    g_assert_cmpfloat(counted->cost.high / counted->cost.low, <,
                      inferred->cost.high / inferred->cost.low);
}

// The extra seconds for each call, in a second of user code that makes that many.
static double each_flush(double calls) {
    g_autoptr(Prices) prices = prices_for("verw", 200 * NANO);
    Observation observation = kernel_time(1, 0);
    observation.used.of[EVENT_CALL] = calls;
    observation.counted_every_call = true;
    return extra_of(&observation, prices) / calls;
}

static void a_refill_grows_with_the_work_and_levels_off(void) {
    g_assert_cmpfloat(each_flush(2e6), >, 100 * NANO);
    g_assert_cmpfloat(each_flush(2e4), >, 2 * each_flush(2e6));
    g_assert_cmpfloat_with_epsilon(each_flush(10) / each_flush(100), 1, 0.02);
}

static double bytes_among(int blocks, int samples) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GArray) addresses = g_array_new(false, false, sizeof(guint64));
    while (samples--)
        g_array_append_vals(addresses, &(guint64){g_rand_int_range(random, 0, blocks * 256)}, 1);
    return code_bytes_of(addresses);
}

static void the_size_of_code_is_the_same_however_long_it_is_watched(void) {
    for (int samples = 300; samples <= 30000; samples *= 10) {
        g_assert_cmpfloat_with_epsilon(bytes_among(50, samples) / (50 * 256), 1, 0.1);
        g_assert_cmpfloat_with_epsilon(bytes_among(500, samples) / (500 * 256), 1, 0.2);
        g_assert_cmpfloat(bytes_among(1000000, samples), ==, MOST_CODE_BYTES);
    }
    g_assert_true(isnan(bytes_among(50, 200)) && isnan(bytes_among(50, 0)));
}

static void a_refill_follows_the_size_of_code(void) {
    g_autoptr(Prices) prices = prices_for("ibpb", 100 * NANO);
    Observation observation = kernel_time(1, 0);
    observation.used.of[EVENT_SWITCH] = 100;
    observation.share_between_processes = 1;
    double refills = extra_of(&observation, prices) - 100 * 800 * NANO;
    observation.code_bytes /= 5;
    g_assert_cmpfloat_with_epsilon((extra_of(&observation, prices) - 100 * 800 * NANO) / refills,
                                   0.2, 0.01);
    // Zen 3's predictor holds 104 KiB of code.
    prices->core = microarchitecture_named("Zen 3");
    observation.code_bytes = 104 * 1024;
    double when_full = extra_of(&observation, prices);
    observation.code_bytes *= 3;
    assert_near(extra_of(&observation, prices), when_full);
    observation.code_bytes = NAN;
    g_autoptr(CostEstimate) unknown = estimate_of(&observation, prices);
    g_assert_cmpuint(unknown->by_mechanism->len, ==, 0);
    g_assert_cmpfloat(unknown->cost.high, >, when_full);
}

static void barriers_that_were_not_counted_get_a_bound(void) {
    g_autoptr(Prices) prices = prices_for("ibpb", 100 * NANO);
    Observation observation = kernel_time(1, 0);
    observation.used.of[EVENT_SWITCH] = 2e4;
    g_assert_cmpfloat(cost_of(&observation, prices), ==, 0);
    observation.share_between_processes = 1;
    double at_worst = cost_of(&observation, prices);
    observation.share_between_processes = NAN;
    g_autoptr(CostEstimate) unknown = estimate_of(&observation, prices);
    g_assert_cmpuint(unknown->by_mechanism->len, ==, 0);
    g_assert_cmpfloat(unknown->cost.high, >, at_worst);
    observation.asks_stibp = 0;
    g_autoptr(CostEstimate) not_asked = estimate_of(&observation, prices);
    g_assert_cmpuint(not_asked->mechanisms->len, ==, 0);
}

static Observation with_calls(double calls) {
    Observation observation = kernel_time(0.5, 0.5);
    observation.used.of[EVENT_CALL] = calls;
    observation.counted_every_call = true;
    return observation;
}

static void a_busy_sibling_makes_a_flush_dearer(void) {
    g_autoptr(Prices) prices = prices_for("verw", 200 * NANO);
    Observation observation = with_calls(1e5);
    observation.busy_share = 1;
    Payer smt = {prices, true, false};
    g_autoptr(CostEstimate) busy = forecast(&observation, &smt, &smt);
    g_assert_cmpfloat(busy->cost.likely, >, cost_of(&observation, prices) * 1.02);
    observation.busy_share = 0.4;
    g_autoptr(CostEstimate) half = forecast(&observation, &smt, &smt);
    assert_near(half->cost.likely, cost_of(&observation, prices));
}

static double cost_elsewhere(const Observation *observation, const Prices *here, Prices *taken) {
    g_autoptr(Prices) there = taken;
    g_autoptr(CostEstimate) estimate =
        forecast(observation, &(Payer){here, false, false}, &(Payer){there, false, false});
    return estimate->cost.likely;
}

static void another_machine_pays_by_its_own_prices(void) {
    g_autoptr(Prices) here = prices_for("safe-ret verw", 300 * NANO);
    Observation observation = with_calls(3e5);
    assert_near(cost_elsewhere(&observation, here, prices_for("safe-ret verw", 300 * NANO)),
                cost_of(&observation, here));
    g_assert_cmpfloat(cost_elsewhere(&observation, here, prices_for("", 100 * NANO)), ==, 0);

    // The same CPU at half its clock pays the same share.
    PriceSheet *slower = planted_timings(300 * NANO, true);
    FOR_EACH_ENTRY (timing, slower->timings)
        text_map_put_number(slower->timings, timing->key,
                            2 * text_map_number(slower->timings, timing->key));
    assert_near(cost_elsewhere(&observation, here, prices_with("safe-ret verw", 0, NULL, slower)),
                cost_of(&observation, here));

    g_autoptr(Prices) published =
        prices_with("pti", 0, "Broadwell", record_new(&price_sheet_codec));
    g_assert_cmpint(price_at(published, 0)->source, ==, PRICE_PUBLISHED);
    g_assert_cmpfloat_with_epsilon(price_at(published, 0)->seconds.likely, 103 * NANO, NANO);
}

// The mean over the kernels. Tests run in the build folder.
static double shipped_count(const char *test, const char *kind) {
    g_autoptr(json_t) rows = json_load_file("workloads/counts.json", 0, NULL);
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (text_is(json_text_at(json_array_get(rows, i), "test"), test)) {
            sum += json_number_value(json_object_get(json_array_get(rows, i), kind));
            count++;
        }
    return sum / count;
}

static double shipped_branches(const char *test) {
    return shipped_count(test, "returns") + shipped_count(test, "indirect-branches");
}

static void cited_counts_are_the_shipped_ones(void) {
    g_assert_cmpfloat_with_epsilon(BRANCHES_IN_CALL, shipped_branches("syscall/null"), 0.5);
    g_assert_cmpfloat_with_epsilon(BRANCHES_IN_FAULT, shipped_branches("memory/fault"), 0.6);
    g_assert_cmpfloat_with_epsilon(
        BRANCHES_IN_TRANSFER,
        (shipped_branches("syscall/read") + shipped_branches("syscall/write")) / 2, 0.6);
    g_assert_cmpfloat_with_epsilon(BRANCHES_IN_PACKET,
                                   shipped_branches("loopback/tcp") / 2 - BRANCHES_IN_SWITCH, 1);
    // A round trip is two switches, two reads and two writes.
    g_assert_cmpfloat_with_epsilon(BRANCHES_IN_SWITCH,
                                   shipped_branches("switch/process-same-cpu") / 2 -
                                       shipped_branches("syscall/read") -
                                       shipped_branches("syscall/write"),
                                   1);
}

// Planted prices give the extra times of the built-in workloads, from which they are found again.
static void a_calibration_finds_the_prices(void) {
    const char *const tests[] = {"syscall/null", "syscall/stat", "switch/process-same-cpu"};
    double extra[3];
    for (int i = 0; i < 3; i++)
        extra[i] = NANO * (shipped_count(tests[i], "returns") * 20 +
                           shipped_count(tests[i], "entries") * 600 +
                           shipped_count(tests[i], "context-switches") * 900);
    Range one = {0.9, 1, 1.1};
    g_autoptr(Prices) prices = prices_for("safe-ret pti rsb-fill", 500 * NANO);
    calibration_apply(&(Calibration){range_scaled(one, extra[0]),
                                     range_scaled(one, extra[0] + 250 * NANO),
                                     range_scaled(one, extra[1]), range_scaled(one, extra[2])},
                      prices);
    const double planted[] = {20, 600, 900};
    for (guint i = 0; i < 3; i++) {
        g_assert_cmpfloat_with_epsilon(price_at(prices, i)->seconds.likely / NANO / planted[i], 1,
                                       0.05);
        g_assert_cmpint(price_at(prices, i)->evidence, ==, EVIDENCE_MEASURED);
    }
    assert_near(price_at(prices, 1)->refill, 250 * NANO);
}

// How many times the first mechanism is charged, for 1 million calls, 200,000 faults, 30,000
// switches, 4,000 interrupts and 5 million returns. Half of the time is in the kernel.
static double times_charged(const char *names, Traits cpu) {
    g_autoptr(Prices) prices = prices_with(names, cpu, NULL, planted_timings(500 * NANO, true));
    for (guint i = 0; i < prices->sheet->prices->len; i++) {
        price_settle(prices, price_at(prices, i), PRICE_TIMED, i ? 0 : NANO);
        price_at(prices, i)->refill = 0;
    }
    Observation observation = kernel_time(10, 10);
    observation.used.of[EVENT_INTERRUPT] = 4000;
    observation.used.of[EVENT_SWITCH] = 3e4;
    observation.share_between_processes = 0.25;
    observation.exact = (ExactCounts){
        {[COUNT_SYSTEM_CALLS] = 1e6, [COUNT_ENTRIES] = 1204e3, [COUNT_RETURNS] = 5e6}, "6.1"};
    return extra_of(&observation, prices) / NANO;
}

static void each_is_charged_where_the_kernel_runs_it(void) {
    static const struct {
        const char *names;
        Traits cpu;
        double times;
    } cases[] = {{"untrained-ret", 0, 5e6},
                 {"untrained-ret safe-ret", 0, 1204e3},
                 {"safe-ret untrained-ret", 0, 5e6},
                 {"swapgs-fence", 0, 204e3},
                 {"swapgs-fence pti", 0, 2000},
                 {"swapgs-fence", LACKS_SWAPGS_BUG, 2000},
                 {"bhb-clear", 0, 1e6},
                 {"bhb-clear", IS_ARM64, 1204e3},
                 {"ssbd-firmware", IS_ARM64, 1204e3},
                 {"rsb-fill", 0, 3e4},
                 {"ibpb", 0, 7500}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpfloat_with_epsilon(times_charged(cases[i].names, cases[i].cpu), cases[i].times,
                                       0.01);
}

static double any_amount(GRand *random, double most) {
    return g_rand_int_range(random, 0, 4) == 0 ? 0 : most * pow(g_rand_double(random), 6);
}

static Observation any_observation(GRand *random) {
    Observation observation = kernel_time(0.01 + any_amount(random, 100), any_amount(random, 100));
    for (int kind = 0; kind < TALLY_KINDS; kind++)
        if (kind != TALLY_USER && kind != TALLY_SYSTEM)
            observation.used.of[kind] = g_rand_boolean(random) ? NAN : any_amount(random, 1e9);
    observation.wall = g_rand_boolean(random) ? NAN : any_amount(random, 100);
    observation.counted_every_call = g_rand_boolean(random);
    observation.share_between_processes = g_rand_boolean(random) ? NAN : any_amount(random, 1);
    observation.asks_stibp = any_amount(random, 1);
    observation.busy_share = g_rand_double_range(random, 0, 1.2);
    observation.split_samples = any_amount(random, 1e5);
    for (int path = 0, sampled = g_rand_boolean(random); sampled && path < PATH_KINDS; path++)
        observation.samples.kernel[path] = floor(any_amount(random, 1e3));
    if (g_rand_boolean(random))
        observation.exact = (ExactCounts){{0}, "6.1"};
    for (int kind = 0; *observation.exact.kernel && kind < COUNT_KINDS; kind++)
        observation.exact.of[kind] = any_amount(random, 1e10);
    return observation;
}

static Prices *any_prices(GRand *random) {
    g_autoptr(GString) names = g_string_new("");
    FOR_EACH_MECHANISM (mechanism)
        if (g_rand_int_range(random, 0, 8) == 0)
            text_append_item(names, " ", "%s", mechanism->name);
    return prices_for(names->str, (50 + any_amount(random, 1e4)) * NANO);
}

static void any_observation_gives_a_whole_estimate(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(13);
    for (int trial = 0; trial < 2000; trial++) {
        g_autoptr(Prices) prices = any_prices(random);
        g_autoptr(Prices) other = any_prices(random);
        Payer payers[] = {{prices, g_rand_boolean(random), false},
                          {other, g_rand_boolean(random), false}};
        Observation observation = any_observation(random);
        g_autoptr(CostEstimate) estimate = forecast(&observation, payers, &payers[trial % 2]);
        Range cost = estimate->cost;
        g_assert_cmpfloat(cost.low, >=, 0);
        g_assert_cmpfloat(cost.low, <=, cost.likely);
        g_assert_cmpfloat(cost.likely, <=, cost.high);
        g_assert_true(isfinite(cost.high));
        if (trial % 2 == 0)
            g_assert_cmpfloat(estimate->extra.high, <=, tally_cpu(&observation.used) * (1 + 1e-9));
        double sum = 0;
        FOR_EACH (const MechanismCost, part, estimate->by_mechanism)
            sum += part->cost.likely;
        g_assert_cmpfloat(fabs(sum - cost.likely), <=, 1e-9 * cost.likely);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prices/too-small", a_price_that_timed_as_nothing_is_named);
    g_test_add_func("/prices/untimeable", what_cannot_be_timed_is_bounded_or_unchecked);
    g_test_add_func("/prices/cited", cited_counts_are_the_shipped_ones);
    g_test_add_func("/prices/calibration", a_calibration_finds_the_prices);
    g_test_add_func("/forecast/unchecked", an_unchecked_mechanism_only_raises_the_top_of_the_range);
    g_test_add_func("/forecast/exact", exact_counts_are_multiplied_by_the_prices);
    g_test_add_func("/forecast/exact-range", the_error_of_counts_is_one_of_the_extra_time);
    g_test_add_func("/forecast/narrow-core", a_core_that_does_less_in_a_cycle_meets_fewer_branches);
    g_test_add_func("/forecast/stale-counts", counts_of_other_work_give_no_figure);
    g_test_add_func("/forecast/copying", bulk_copying_is_not_charged_as_branches);
    g_test_add_func("/forecast/short-processes", short_processes_pay_though_no_tick_saw_them);
    g_test_add_func("/forecast/uncounted-calls", calls_that_were_not_counted_still_pay);
    g_test_add_func("/prices/verw", a_verw_that_cleared_nothing_is_priced_by_the_null_call);
    g_test_add_func("/forecast/code-size", the_size_of_code_is_the_same_however_long_it_is_watched);
    g_test_add_func("/forecast/refill-by-size", a_refill_follows_the_size_of_code);
    g_test_add_func("/forecast/refill", a_refill_grows_with_the_work_and_levels_off);
    g_test_add_func("/forecast/uncounted-barriers", barriers_that_were_not_counted_get_a_bound);
    g_test_add_func("/forecast/sibling", a_busy_sibling_makes_a_flush_dearer);
    g_test_add_func("/forecast/elsewhere", another_machine_pays_by_its_own_prices);
    g_test_add_func("/forecast/occasions", each_is_charged_where_the_kernel_runs_it);
    g_test_add_func("/forecast/any", any_observation_gives_a_whole_estimate);
    return g_test_run();
}
