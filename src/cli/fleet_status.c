// mitibench status --ssh
#include "base/codec.h"
#include "base/process.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/fleet.h"
#include "transport/ssh.h"

static const char *model_of(const json_t *answer) {
    return json_text_at(json_object_get(answer, "cpu"), "model");
}

// The state that most hosts with its CPU are in, or most of all hosts if no other has that CPU.
// NULL when no one state leads.
static const json_t *usual_for(json_t *answers, const json_t *own) {
    const char *host = NULL;
    json_t *answer = NULL;
    guint peers = 0;
    json_object_foreach (answers, host, answer)
        peers += text_is(model_of(answer), model_of(own));
    g_autoptr(json_t) counts = json_object();
    const json_t *usual = NULL;
    json_int_t most = 0;
    json_object_foreach (answers, host, answer) {
        const char *kind = json_text_at(answer, "kind");
        if (!kind || (peers > 1 && !text_is(model_of(answer), model_of(own))))
            continue;
        json_int_t count = json_integer_at(counts, kind) + 1;
        json_object_set_new(counts, kind, json_integer(count));
        usual = count > most ? json_object_get(answer, "state") : count == most ? NULL : usual;
        most = MAX(most, count);
    }
    return usual;
}

static void mark_odd_ones(json_t *answers) {
    const char *host = NULL;
    json_t *answer = NULL;
    json_object_foreach (answers, host, answer) {
        json_t *state = json_object_get(answer, "state");
        json_object_del(answer, "last");
        // Size is no mitigation.
        json_object_del(state, "threads");
        g_autoptr(State) typed = codec_decode(&state_codec, state, NULL);
        g_autoptr(TextMap) flat = state_flatten(typed);
        g_autoptr(json_t) judged = text_map_to_json(flat);
        json_put_text(answer, "kind", state ? json_digest(judged).text : NULL);
    }
    json_object_foreach (answers, host, answer) {
        const json_t *state = json_object_get(answer, "state");
        const json_t *usual = state ? usual_for(answers, answer) : NULL;
        g_autoptr(State) theirs = codec_decode(&state_codec, usual, NULL);
        g_autoptr(State) own = codec_decode(&state_codec, state, NULL);
        json_t *differences = usual ? json_take_list(state_differences(theirs, own)) : json_null();
        json_object_set_new(answer, "odd",
                            state ? json_boolean(!usual || json_array_size(differences) > 0)
                                  : json_null());
        json_object_set_new(answer, "differences", differences);
    }
}

static void add_host(Table *table, const char *host, const json_t *answer) {
    const json_t *state = json_object_get(answer, "state");
    g_autofree char *paid = json_join(json_object_get(state, "mechanisms"), ", ");
    g_autofree char *differences = json_join(json_object_get(answer, "differences"), ", ");
    g_autofree char *odd =
        g_strconcat(*differences ? "differs in " : "no one state leads", differences, NULL);
    g_autofree char *model = cpu_short_name(model_of(answer));
    table_cell(table, host);
    table_cell(table, state ? model : "-");
    table_cell(table, text_or(json_text_at(state, "kernel"), "-"));
    table_cell(table, state ? text_or(paid, "nothing") : "-");
    table_cell(table,
               json_flag_at(answer, "odd") ? odd : text_or(json_text_at(answer, "problem"), ""));
    table_colour(table, "red");
}

int fleet_status(const json_t *options, GError **error) {
    interrupts_catch();
    g_autoptr(Ssh) ssh = ssh_new(options, error);
    g_autoptr(json_t) orders = json_object();
    g_auto(GStrv) destinations = json_to_arguments(json_object_get(options, "ssh"));
    for (GStrv each = destinations; *each; each++)
        json_object_set_new(orders, *each, json_pack("{ss}", "op", "status"));
    g_autoptr(json_t) answers = ssh ? ssh_ask_all(ssh, orders, error) : NULL;
    if (!answers)
        return EXIT_BAD_INPUT;
    mark_odd_ones(answers);
    Terminal terminal = console_terminal();
    Table *table = table_new(&terminal);
    static const char *const headings[] = {"HOST", "CPU", "KERNEL", "PAYING FOR", "ODD ONE OUT"};
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        table_column(table, headings[i], i == 0 ? COLUMN_LEFT : COLUMN_WRAP);
    bool all_answered = true;
    const char *host = NULL;
    json_t *answer = NULL;
    json_object_foreach (answers, host, answer) {
        json_object_del(answer, "kind");
        add_host(table, host, answer);
        all_answered &= !json_text_at(answer, "problem");
    }
    g_autoptr(GString) out = g_string_new("");
    table_finish(table, out);
    g_autoptr(json_t) document = json_pack("{sO}", "hosts", answers);
    bool printed = json_flag_at(options, "json") ? console_print_json(document, error)
                                                 : console_print(out, error);
    return printed && all_answered ? 0 : EXIT_FELL_SHORT;
}
