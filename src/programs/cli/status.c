// mitibench status
#include "base/codec.h"
#include "base/secrets.h"
#include "explain/advice/advice.h"
#include "explain/report/estimate_words.h"
#include "machine/machine_protection.h"
#include "machine/notes.h"
#include "machine/pasted.h"
#include "measure/estimate/prices.h"
#include "programs/cli/command.h"
#include "programs/cli/console.h"
#include "programs/cli/fleet.h"
#include "programs/cli/status_against.h"
#include "programs/cli/status_metrics.h"

typedef struct {
    char *sysroot, *capture, *against;
    bool json, prometheus, cost, all;
    SshOptions *ssh;
} StatusOptions;

#define OWNER StatusOptions
static const Codec options_codec =
    CODEC(FIELD(sysroot), FIELD(capture), FIELD(against), FIELD(json), FIELD(prometheus),
          FIELD(cost), FIELD(all), KEYED("", ssh, .inner = &ssh_options_codec));

// What `status` shows of one machine.
typedef struct {
    AdvisedMachine *machine;
    Facts *facts;  // NULL where they are not shown
    State *state;  // of this process
    char *cmdline; // whole, but for its secrets
    Traits traits;
    Texts *unreported;
    Warnings *notes;
    Prices *prices; // NULL without --cost
} Description;

static void description_clear(Description *status) {
    record_unref(status->machine);
    record_unref(status->facts);
    record_unref(status->state);
    g_free(status->cmdline);
    g_ptr_array_unref(status->unreported);
    g_ptr_array_unref(status->notes);
    g_clear_pointer(&status->prices, prices_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Description, description_clear)

// The facts hold the versions of compilers and interpreters, which take long to ask.
static Description describe(Sysroot *sysroot, bool with_facts) {
    AdvisedMachine *machine = advised_machine_describe(sysroot);
    Facts *facts = with_facts ? facts_describe(sysroot, machine->cpu) : NULL;
    if (facts)
        secrets_mask_record(&facts);
    return (Description){machine,
                         facts,
                         state_of_process(machine->state, speculation_of_sysroot(sysroot)),
                         secrets_mask_alike(sysroot_read(sysroot, "/proc/cmdline")),
                         advised_machine_traits(machine),
                         advised_machine_unreported(machine),
                         notes_on_machine(machine->state, machine->cpu),
                         NULL};
}

static Protection protection_at(const Description *status, const MapEntry *file) {
    return protection_on_machine(status->state, status->traits, file->key);
}

static json_t *vulnerabilities_to_json(const Description *status) {
    json_t *all = json_object();
    FOR_EACH_ENTRY (file, status->state->vulnerabilities)
        json_object_set_new(
            all, file->key,
            json_pack(
                "{ss ss so so}", "text", file->value, "protection",
                protection_name(protection_at(status, file)), "mechanisms",
                json_take_list(state_mechanisms_for(status->state, file->key, PAID_BY_PROCESSES)),
                "guest_mechanisms",
                json_take_list(state_mechanisms_for(status->state, file->key, PAID_BY_GUESTS))));
    return all;
}

static json_t *switch_to_json(const State *state, const char *which) {
    SpeculationMode mode = speculation_mode(state->process, which);
    return json_pack("{ss ss? ss?}", "mode", speculation_names[mode], "obstacle",
                     speculation_obstacle(which, mode), "note", state_switch_note(state, which));
}

// The names of those that keep every protection.
static Texts *ways_to_pay_less(const Description *status) {
    Texts *names = texts_new();
    FOR_EACH (const char, name, status->machine->alternatives)
        if (!alternative_find(name)->opens)
            texts_add(names, name);
    return names;
}

static bool print_json(const Description *status, GError **error) {
    static const char *const section_names[] = {"hardware", "software", "details"};
    const State *state = status->state;
    g_autoptr(json_t) all = json_pack(
        "{so s{ss? ss? ss? ss?} so so s{so so}}", "cpu",
        codec_encode(&cpu_codec, status->machine->cpu), "kernel", "release", state->kernel,
        "cmdline", status->cmdline, "build", state->kernel_build, "clocksource", state->clocksource,
        "vulnerabilities", vulnerabilities_to_json(status), "mechanisms",
        codec_encode_list(NULL, state->mechanisms), "process", "ssbd",
        switch_to_json(state, "ssbd"), "stibp", switch_to_json(state, "stibp"));
    for (FactSection section = 0; section < FACT_SECTIONS; section++)
        for (const char *const *key = facts_keys(section); *key; key++)
            json_object_set_new(
                json_member(all, section_names[section], json_object), *key,
                json_from_text(map_get(facts_section(status->facts, section), *key)));
    json_object_set_new(all, "virtual", json_boolean(status->machine->is_virtual));
    json_object_set_new(all, "unreported", codec_encode_list(NULL, status->unreported));
    json_object_set_new(all, "notes", codec_encode_list(&warning_codec, status->notes));
    json_object_set_new(all, "alternatives", json_take_list(ways_to_pay_less(status)));
    if (status->machine->doubt)
        json_object_set_new(all, "doubt", json_string(status->machine->doubt));
    if (status->prices) {
        json_object_set_new(all, "emulated", json_boolean(status->machine->is_emulated));
        json_object_set_new(all, "timings", text_map_to_json(status->prices->sheet->timings));
        json_t *ordinary = json_member(all, "prices", json_array);
        json_t *for_guests = json_member(all, "guest_prices", json_array);
        FOR_EACH (const Price, price, status->prices->sheet->prices)
            json_array_append_new(
                mechanism_is_for_guests(mechanism_find(price->mechanism)) ? for_guests : ordinary,
                codec_encode(&price_codec, price));
    }
    return console_print_json(all, error);
}

static void append_machine(const Description *status, const Terminal *terminal, GString *out) {
    Table *table = table_of_pairs(*terminal);
    for (FactSection section = 0; section < FACT_SECTIONS; section++)
        for (const char *const *key = facts_keys(section); *key; key++) {
            g_autofree char *heading = facts_heading(*key);
            table_pair(table, heading,
                       g_strdup(map_get(facts_section(status->facts, section), *key)));
            if (text_is(*key, "Processor"))
                table_pair(table, "SMT", g_strdup(status->machine->cpu->smt));
            if (text_is(*key, "Kernel"))
                table_pair(table, "Command line", g_strdup(status->cmdline));
        }
    table_pair(table, "Clock source", g_strdup(status->state->clocksource));
    table_finish(table, g_string_append_c(out, '\n'));
}

static void append_vulnerabilities(const Description *status, const Terminal *terminal,
                                   GString *out) {
    Table *table = table_new(
        *terminal, COLUMNS({"VULNERABILITY", COLUMN_LEFT}, {"PROTECTION", COLUMN_LEFT},
                           {"PAYING FOR", COLUMN_WRAP}, {"THE KERNEL SAYS", COLUMN_WRAP}));
    g_autoptr(GString) unaffected = g_string_new("");
    FOR_EACH_ENTRY (file, status->state->vulnerabilities) {
        static const TextColour colours[] = {RED, PLAIN, BROWN, GREEN, PLAIN};
        g_autoptr(Texts) names = state_mechanisms_for(status->state, file->key, PAID_BY_PROCESSES);
        g_autofree char *paid = texts_join(names, ", ");
        Protection protection = protection_at(status, file);
        if (protection == PROTECTION_UNAFFECTED && !*paid) {
            text_append_item(unaffected, ", ", "%s", file->key);
            continue;
        }
        table_cell(table, file->key);
        table_cell(table, protection_name(protection));
        table_colour(table, colours[protection]);
        table_cell(table, text_or(paid, "-"));
        table_cell(table, file->value);
    }
    table_finish(table, g_string_append_c(out, '\n'));
    if (unaffected->len > 0)
        text_wrap(g_string_append(out, "\nNot affected: "), unaffected->str, 2, terminal->width);
}

static void append_answer(const Description *status, const char *subject, bool in_full,
                          const Terminal *terminal, GString *out) {
    const Texts *names = status->state->mechanisms;
    bool may_be_more = status->machine->doubt != NULL;
    FOR_EACH (const Warning, note, status->notes)
        may_be_more |= text_is(note->code, NOTE_HIDDEN);
    g_autofree char *answer =
        names->len > 0
            ? g_strdup_printf("%s pays for %s%u mitigation%s.", subject,
                              may_be_more ? "at least " : "", names->len, text_plural(names->len))
        : status->machine->doubt
            ? g_strdup("The pasted text does not tell what that machine pays for.")
        : map_size(status->state->vulnerabilities) > 0
            ? g_strdup_printf("%s pays for no known mitigation.", subject)
            : g_strdup_printf("%s has a kernel that does not tell its mitigations.", subject);
    text_wrap(out, answer, 0, terminal->width);
    Table *table = table_of_pairs(*terminal);
    FOR_EACH (const char, name, names) {
        Mechanism mechanism = mechanism_as_paid(name, names, status->traits);
        g_autofree char *key = g_strconcat("  ", name, NULL);
        table_pair(table, key,
                   g_strjoin(", paid on ", mechanism.title,
                             in_full ? mechanism_where(&mechanism) : NULL, NULL));
    }
    table_finish(table, out);
}

static void append_protection(const Description *status, const Terminal *terminal, GString *out) {
    static const struct {
        Protection protection;
        const char *heading;
    } rows[] = {{PROTECTION_VULNERABLE, "Vulnerable to"},
                {PROTECTION_PARTIAL, "Partly protected from"},
                {PROTECTION_UNKNOWN, "Not known for"},
                {PROTECTION_PROTECTED, "Protected from"}};
    Table *table = table_of_pairs(*terminal);
    guint shown = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        GString *names = g_string_new("");
        FOR_EACH_ENTRY (file, status->state->vulnerabilities)
            if (protection_at(status, file) == rows[i].protection) {
                text_append_item(names, ", ", "%s", file->key);
                shown++;
            }
        table_pair(table, rows[i].heading, text_finish(names));
    }
    guint others = map_size(status->state->vulnerabilities) - shown;
    table_pair(table, "Not affected by",
               others > 0 ? g_strdup_printf("%u other%s", others, text_plural(others)) : NULL);
    table_pair(table, "CPU", g_strdup(status->machine->cpu->model));
    table_pair(table, "Kernel", g_strdup(status->state->kernel));
    table_finish(table, g_string_append_c(out, '\n'));
}

static void append_switches(const State *state, const Terminal *terminal, GString *out) {
    g_string_append(out, "\nPer-process switches:\n");
    FOR_EACH_OF (which, "ssbd", "stibp") {
        SpeculationMode mode = speculation_mode(state->process, which);
        const char *note = state_switch_note(state, which);
        const char *remark = text_or(note, speculation_obstacle(which, mode));
        g_autofree char *line = g_strdup_printf(
            "%s%s is %s: %s", note ? "the switch for " : "", which, speculation_names[mode],
            text_or(remark, "it can be switched without a boot"));
        text_wrap(g_string_append(out, "  "), line, 4, terminal->width);
    }
}

static void append_ending(const Description *status, const StatusOptions *options, bool is_pasted,
                          const Terminal *terminal, GString *out) {
    g_autofree char *pasted =
        g_strjoin(" ", "This is from pasted text. What it does not name is unknown.",
                  status->machine->doubt, NULL);
    g_autofree char *files = texts_join(status->unreported, ", ");
    g_autofree char *unreported = g_strconcat("The kernel is too old to report or guard against ",
                                              files, ", which this kind of CPU may have.", NULL);
    if (*files)
        text_wrap(g_string_append_c(out, '\n'), unreported, 0, terminal->width);
    FOR_EACH (const Warning, note, status->notes)
        text_wrap(g_string_append_c(out, '\n'), note->text, 0, terminal->width);
    if (is_pasted)
        text_wrap(g_string_append_c(out, '\n'), pasted, 0, terminal->width);
    if (status->machine->is_virtual)
        text_wrap(g_string_append_c(out, '\n'),
                  "This is a virtual machine, and cannot see its host's own mitigations.", 0,
                  terminal->width);
    g_string_append_c(out, '\n');
    const char *root = options->sysroot;
    if (!options->all)
        console_append_next(out, "For every detail",
                            ARGUMENTS("status", "--all", root ? "--sysroot" : NULL, root));
    g_autoptr(Texts) ways = ways_to_pay_less(status);
    if (status->state->mechanisms->len > 0 && !root)
        console_append_next(out, "To see what they cost", ARGUMENTS("estimate", "quick"));
    if (ways->len > 0 || (status->state->mechanisms->len > 0 && root))
        console_append_next(
            out, ways->len > 0 ? "To pay less and keep the protection" : "To see what could go",
            ARGUMENTS("advise", root ? "--sysroot" : NULL, root));
}

// Those that only guests pay for are priced too.
static Prices *measure_prices(const State *state, GError **error) {
    g_autoptr(Texts) names = texts_copy(state->mechanisms);
    FOR_EACH_ENTRY (file, state->vulnerabilities)
        texts_take(names, state_mechanisms_for(state, file->key, PAID_BY_GUESTS));
    return prices_measure(names, error);
}

static void append_prices(const Prices *prices, bool emulated, const Terminal *terminal,
                          GString *out) {
    Table *table =
        table_new(*terminal, COLUMNS({"MECHANISM", COLUMN_LEFT},
                                     {emulated ? "PRICE ON THIS EMULATOR" : "PRICE", COLUMN_WRAP}));
    FOR_EACH (const Price, price, prices->sheet->prices)
        table_pair(table, price->mechanism, price_in_words(price, false));
    table_finish(table, g_string_append_c(out, '\n'));
}

static bool print_metrics(const StatusOptions *options, GError **error) {
    if (options->json || options->cost || options->capture || options->ssh->hosts->len > 0)
        return refuse(error, "--prometheus gives the gauges of one machine, and goes only with "
                             "--against and --sysroot");
    g_autoptr(Sysroot) sysroot =
        options->sysroot ? sysroot_open(options->sysroot, error) : sysroot_live();
    g_autoptr(AdvisedMachine) machine = sysroot ? advised_machine_describe(sysroot) : NULL;
    if (machine && machine->doubt)
        return refuse(
            error, "%s: only a part of it was understood, so there are no gauges. Give a capture.",
            options->sysroot);
    return machine && status_print_metrics(machine, options->against, error);
}

static int run(void *given, GError **error) {
    const StatusOptions *options = given;
    const char *root = options->sysroot;
    const char *capture = options->capture;
    if (options->prometheus)
        return !print_metrics(options, error);
    if (options->ssh->hosts->len > 0 && (root || capture || options->cost))
        return refuse(error,
                      "--sysroot, --capture and --cost are for one machine. Leave out --ssh.");
    if (options->against && (capture || options->cost))
        return refuse(error, "--against only compares. Leave out --capture and --cost.");
    if (options->against)
        return status_against(options->against, root, options->ssh, options->json, error);
    if (options->ssh->hosts->len > 0)
        return fleet_status(options->ssh, options->json, error);
    if (root && options->cost)
        return refuse(
            error,
            "--cost times this machine, and --sysroot describes another. Give one of the two.");
    g_autoptr(Sysroot) sysroot = root ? sysroot_open(root, error) : sysroot_live();
    if (!sysroot)
        return EXIT_BAD_INPUT;
    g_auto(Description) status = describe(sysroot, options->all || options->json || capture);
    if (capture && !sysroot_capture(sysroot, capture, error))
        return EXIT_BAD_INPUT;
    if (capture)
        console_say("Captured in %s; 'mitibench status --sysroot' replays it.", capture);
    if (options->cost && !(status.prices = measure_prices(status.state, error)))
        return EXIT_FELL_SHORT;
    if (options->json)
        return !print_json(&status, error);

    Terminal terminal = console_terminal();
    g_autoptr(GString) out = g_string_new("");
    append_answer(&status, root ? "That machine" : "This machine", options->all, &terminal, out);
    if (status.prices && status.prices->sheet->prices->len > 0)
        append_prices(status.prices, status.machine->is_emulated, &terminal, out);
    if (options->all) {
        append_vulnerabilities(&status, &terminal, out);
        if (!sysroot_is_pasted(sysroot))
            append_switches(status.state, &terminal, out);
        append_machine(&status, &terminal, out);
    } else if (!status.prices) {
        append_protection(&status, &terminal, out);
    }
    append_ending(&status, options, sysroot_is_pasted(sysroot), &terminal, out);
    return !console_print(out, error);
}

static const Option options[] = {
    {"all", 0, OPTION_FLAG, NULL,
     "Give the kernel's own text for each vulnerability, and describe the machine", 0, 0},
    JSON_OPTION,
    PROMETHEUS_OPTION,
    {"cost", 0, OPTION_FLAG, NULL, "Also give the price of each mechanism in use", 0, 0},
    {"against", 0, OPTION_TEXT, "FILE",
     "Say what differs from a saved state, and exit with 1 if anything does. FILE is a capture, or "
     "the JSON of status or advise",
     0, 0},
    {"sysroot", 0, OPTION_TEXT, "DIR",
     "Describe another machine, from a capture or from a file with what lscpu printed", 0, 0},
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
    .description = "Names the mitigations that ordinary programs pay for on this machine, and the "
                   "vulnerabilities that it is and is not protected from.",
    .groups = (const OptionGroup[]){{"Options", options}, {0}},
    .codec = &options_codec,
    .run = run,
};
