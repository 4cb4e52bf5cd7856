// mitibench status
#include "base/codec.h"
#include "base/error.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/fleet.h"
#include "estimate/prices.h"
#include "machine/cpu.h"
#include "machine/facts.h"
#include "machine/mechanism.h"
#include "machine/protection.h"
#include "machine/state.h"
#include "report/estimate_view.h"

static const char *const sections[] = {"hardware", "software", "details"};

static json_t *describe_vulnerabilities(const json_t *state, const char *cpuinfo) {
    json_t *all = json_object();
    const char *file = NULL;
    json_t *text = NULL;
    json_object_foreach (json_object_get(state, "vulnerabilities"), file, text)
        json_object_set_new(
            all, file,
            json_pack("{sO ss so so}", "text", text, "protection",
                      protection_name(protection_on_cpu(json_string_value(text), cpuinfo)),
                      "mechanisms", state_mechanisms_for(state, file, false), "guest_mechanisms",
                      state_mechanisms_for(state, file, true)));
    return all;
}

static json_t *describe_switch(const json_t *state, const char *which) {
    const char *mode = json_text_at(state, which);
    return json_pack("{ss ss? ss?}", "mode", mode, "obstacle",
                     speculation_obstacle(which, speculation_from_name(mode)), "note",
                     text_is(which, "stibp") ? state_stibp_note(state) : NULL);
}

static json_t *describe(Sysroot *sysroot) {
    json_t *cpu = cpu_describe(sysroot);
    g_autoptr(json_t) facts = facts_describe(sysroot, cpu);
    g_autoptr(json_t) machine = state_of_machine(sysroot);
    g_autoptr(json_t) state = state_of_process(machine, speculation_of_sysroot(sysroot));
    json_t *status = json_pack(
        "{so s{sO? ss? sO? sO?} so sO s{so so}}", "cpu", cpu, "kernel", "release",
        json_object_get(state, "kernel"), "cmdline", sysroot_read(sysroot, "/proc/cmdline"),
        "build", json_object_get(state, "kernel_build"), "clocksource",
        json_object_get(state, "clocksource"), "vulnerabilities",
        describe_vulnerabilities(state, sysroot_read(sysroot, "/proc/cpuinfo")), "mechanisms",
        json_object_get(state, "mechanisms"), "process", "ssbd", describe_switch(state, "ssbd"),
        "stibp", describe_switch(state, "stibp"));
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        json_t *section = json_member(status, sections[i], json_object);
        for (const char *const *key = facts_keys(sections[i]); *key; key++)
            json_object_set_new(
                section, *key,
                json_from_text(json_text_at(json_object_get(facts, sections[i]), *key)));
    }
    json_object_set(status, "virtual", json_object_get(facts, "virtual"));
    return status;
}

static void append_machine(const json_t *status, const Terminal *terminal, GString *out) {
    Table *table = table_of_pairs(terminal);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        for (const char *const *key = facts_keys(sections[i]); *key; key++) {
            g_autofree char *heading = facts_heading(*key);
            table_pair(table, heading,
                       g_strdup(json_text_at(json_object_get(status, sections[i]), *key)));
            if (text_is(*key, "Processor"))
                table_pair(table, "SMT",
                           g_strdup(json_text_at(json_object_get(status, "cpu"), "smt")));
            if (text_is(*key, "Kernel"))
                table_pair(table, "Command line",
                           g_strdup(json_text_at(json_object_get(status, "kernel"), "cmdline")));
        }
    table_pair(table, "Clock source",
               g_strdup(json_text_at(json_object_get(status, "kernel"), "clocksource")));
    table_finish(table, g_string_append_c(out, '\n'));
}

static void append_vulnerabilities(const json_t *status, const Terminal *terminal, GString *out) {
    Table *table = table_new(terminal);
    table_column(table, "VULNERABILITY", COLUMN_LEFT);
    table_column(table, "PROTECTION", COLUMN_LEFT);
    table_column(table, "PAYING FOR", COLUMN_WRAP);
    table_column(table, "THE KERNEL SAYS", COLUMN_WRAP);
    g_autoptr(GString) unaffected = g_string_new("");
    const char *file = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(status, "vulnerabilities"), file, entry) {
        static const char *const colours[] = {"red", NULL, "brown", "green", NULL};
        g_autofree char *paid = json_join(json_object_get(entry, "mechanisms"), ", ");
        Protection protection = PROTECTION_VULNERABLE;
        while (!text_is(protection_name(protection), json_text_at(entry, "protection")))
            protection++;
        if (protection == PROTECTION_UNAFFECTED && !*paid) {
            text_append_item(unaffected, ", ", "%s", file);
            continue;
        }
        table_cell(table, file);
        table_cell(table, protection_name(protection));
        table_colour(table, colours[protection]);
        table_cell(table, text_or(paid, "-"));
        table_cell(table, json_text_at(entry, "text"));
    }
    table_finish(table, g_string_append_c(out, '\n'));
    if (unaffected->len > 0)
        text_wrap(g_string_append(out, "\nNot affected: "), unaffected->str, 2, terminal->width);
    if (json_object_size(json_object_get(status, "vulnerabilities")) == 0)
        g_string_append(
            out, "This kernel has no vulnerability files, so its mitigations are unknown.\n");
}

static void append_payments(const json_t *status, const Terminal *terminal, GString *out) {
    const json_t *names = json_object_get(status, "mechanisms");
    g_string_append(out, json_array_size(names) > 0
                             ? "An ordinary process pays for these mitigations:\n"
                             : "An ordinary process pays for no known mechanism.\n");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const Mechanism *mechanism = mechanism_find(json_text_in(names, i));
        g_autofree char *line =
            g_strdup_printf("%s: %s, on %s", mechanism->name, mechanism->title, mechanism->paid_on);
        text_wrap(g_string_append(out, "  "), line, 4, terminal->width);
    }
}

static void append_switches(const json_t *status, const Terminal *terminal, GString *out) {
    g_string_append(out, "\nPer-process switches:\n");
    const char *which = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(status, "process"), which, entry) {
        g_autofree char *line = g_strdup_printf(
            "%s%s is %s: %s", json_text_at(entry, "note") ? "the switch for " : "", which,
            json_text_at(entry, "mode"),
            text_or(json_text_at(entry, "note"),
                    text_or(json_text_at(entry, "obstacle"), "it can be switched without a boot")));
        text_wrap(g_string_append(out, "  "), line, 4, terminal->width);
    }
    if (json_flag_at(status, "virtual"))
        g_string_append(
            out,
            "\nThis is a virtual machine: its host's own mitigations cannot be seen from here.\n");
}

// Those that only guests pay for are priced too.
static Prices *measure_prices(const json_t *status, GError **error) {
    g_autoptr(GPtrArray) names = list_owning(g_free);
    g_autoptr(json_t) all = json_copy(json_object_get(status, "mechanisms"));
    const char *file = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(status, "vulnerabilities"), file, entry)
        json_take_texts(all, json_incref(json_object_get(entry, "guest_mechanisms")));
    return codec_decode_list(NULL, all, names, error) ? prices_measure(names, error) : NULL;
}

static void put_prices(json_t *status, const Prices *prices) {
    json_t *ordinary = json_member(status, "prices", json_array);
    json_t *for_guests = json_member(status, "guest_prices", json_array);
    FOR_EACH (const Price, price, prices->each)
        json_array_append_new(mechanism_find(price->mechanism)->for_guests ? for_guests : ordinary,
                              codec_encode(&price_codec, price));
}

static void append_prices(const Prices *prices, bool emulated, const Terminal *terminal,
                          GString *out) {
    Table *table = table_new(terminal);
    table_column(table, "MECHANISM", COLUMN_LEFT);
    table_column(table, emulated ? "PRICE ON THIS EMULATOR" : "PRICE", COLUMN_WRAP);
    FOR_EACH (const Price, price, prices->each)
        table_pair(table, price->mechanism, price_in_words(price));
    table_finish(table, g_string_append_c(out, '\n'));
}

static int run(json_t *options, GError **error) {
    if (json_object_get(options, "ssh") &&
        (json_object_get(options, "sysroot") || json_object_get(options, "capture") ||
         json_flag_at(options, "cost")))
        return refuse(error,
                      "--sysroot, --capture and --cost are for one machine. Leave out --ssh.");
    if (json_object_get(options, "ssh"))
        return fleet_status(options, error);
    g_autofree char *root = json_to_bytes(json_object_get(options, "sysroot"));
    g_autofree char *capture = json_to_bytes(json_object_get(options, "capture"));
    if (root && json_flag_at(options, "cost"))
        return refuse(
            error,
            "--cost times this machine, and --sysroot describes another. Give one of the two.");
    g_autoptr(Sysroot) sysroot = root ? sysroot_open(root, error) : sysroot_live();
    if (!sysroot)
        return EXIT_BAD_INPUT;
    g_autoptr(json_t) status = describe(sysroot);
    if (capture && !sysroot_capture(sysroot, capture, error))
        return EXIT_BAD_INPUT;
    if (capture)
        console_say("Captured in %s; 'mitibench status --sysroot' replays it.", capture);
    g_autoptr(Prices) prices = json_flag_at(options, "cost") ? measure_prices(status, error) : NULL;
    if (json_flag_at(options, "cost") && !prices)
        return EXIT_FELL_SHORT;
    if (prices)
        put_prices(status, prices);
    if (json_flag_at(options, "json"))
        return !console_print_json(status, error);

    Terminal terminal = console_terminal();
    g_autoptr(GString) out = g_string_new("");
    append_payments(status, &terminal, out);
    if (prices && prices->each->len > 0)
        append_prices(prices, cpu_is_emulated(sysroot), &terminal, out);
    if (!root && json_array_size(json_object_get(status, "mechanisms")) > 0)
        g_string_append(out, "\n'mitibench estimate quick' says what they cost.\n");
    append_vulnerabilities(status, &terminal, out);
    append_switches(status, &terminal, out);
    append_machine(status, &terminal, out);
    return !console_print(out, error);
}

static const Option options[] = {
    JSON_OPTION,
    {"cost", 0, OPTION_FLAG, NULL, "Also give the price of each mechanism in use", 0, 0},
    {"sysroot", 0, OPTION_TEXT, "DIR",
     "Describe a capture, as a folder or an archive, instead of this machine", 0, 0},
    {"capture", 0, OPTION_TEXT, "FILE",
     "Also write what was read as a .tar.gz file, without serial numbers or host names", 0, 0},
    SSH_OPTIONS,
    HELP_OPTION,
    {0},
};

const Command status_command = {
    .name = "status",
    .summary = "What protects this machine, and what it is paying for",
    .usage = "[OPTION...]",
    .description =
        "Names the mechanisms that are being paid for. For each vulnerability it gives the "
        "kernel's text and whether that protects. Then it describes the machine.",
    .groups = (const OptionGroup[]){{"Options", options}, {0}},
    .run = run,
};
