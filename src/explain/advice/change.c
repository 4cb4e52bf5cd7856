#include "explain/advice/change.h"

#include "explain/advice/permission.h"
#include "machine/cmdline.h"

typedef struct {
    const AdvisedMachine *machine;
    const State *state;
    Advice *advice;
    Paths kept;
    // Of vulnerabilities: those that a dropped mechanism served, and all that go with them.
    Texts *paid_for, *switched_off;
    GPtrArray *alternatives; // the rows of those in use
} Change;

static const char *text_of(const Change *change, const Vulnerability *vulnerability) {
    return map_get(change->state->vulnerabilities, vulnerability->file);
}

// They would also switch off what we do not know.
static bool can_use_vectors(const Change *change) {
    return text_is(change->machine->cpu->architecture, "x86_64") &&
           state_kernel_has(change->state, VECTORS_SINCE) &&
           !vulnerability_unknown_near(change->state->vulnerabilities, NULL);
}

static bool is_under_vectors(const Change *change, const Vulnerability *vulnerability) {
    return change->advice->uses_vectors &&
           state_kernel_has(change->state, text_or(vulnerability->vectors_since, VECTORS_SINCE));
}

static bool goes(const Change *change, const Vulnerability *vulnerability) {
    return texts_have(change->switched_off, vulnerability->name) ||
           (is_under_vectors(change, vulnerability) &&
            advised_machine_is_affected(change->machine, vulnerability) &&
            permission_to_drop(change->machine, change->advice, vulnerability));
}

static bool is_reopened(const Change *change, const Vulnerability *vulnerability) {
    return texts_have(change->switched_off, vulnerability->name) ||
           (goes(change, vulnerability) &&
            vulnerability_is_on(vulnerability, text_of(change, vulnerability)));
}

// The paths on which the alternatives in use leave it open.
static Paths opened_by_alternatives(const Change *change, const Vulnerability *vulnerability) {
    Paths paths = 0;
    FOR_EACH (const Alternative, each, change->alternatives)
        paths |= alternative_reopens(each, vulnerability, change->state) ? each->opens : 0;
    return paths;
}

// The vectors that today's command line leaves open, though they are to be kept.
static bool opens_kept_paths(const Change *change) {
    return exposure_opened_by(change->state->cmdline) & change->kept;
}

// A kernel before 6.17 rejects the whole value, and with it ",nosmt". Such a kernel may be
// installed as the fallback, so a word of its own keeps SMT off.
static void append_vectors(const Change *change, GString *parameters) {
    g_autofree char *now = cmdline_only(change->state->cmdline, "mitigations=");
    g_autofree char *own_word = cmdline_only(change->state->cmdline, "nosmt");
    bool keeps_nosmt = change->kept && text_has(now, "nosmt");
    g_string_append(parameters, keeps_nosmt ? "mitigations=auto,nosmt" : "mitigations=auto");
    g_autoptr(Texts) open = paths_to_names(EVERY_PATH & ~change->kept);
    FOR_EACH (char, path, open)
        g_string_append_printf(parameters, ",no_%s", g_strdelimit(path, "-", '_'));
    // ",nosmt" leaves SMT on where the CPU does not need it off.
    bool stays_on = change->state->smt == SWITCH_ON && !opens_kept_paths(change);
    if (keeps_nosmt && !own_word && !stays_on)
        g_string_append(parameters, " nosmt");
}

static bool needs_holding(const Change *change, const Vulnerability *vulnerability) {
    g_autofree char *own = cmdline_only(change->state->cmdline, vulnerability->hold);
    return vulnerability->hold && is_under_vectors(change, vulnerability) &&
           (!own || g_str_has_suffix(own, "=auto")) &&
           !opened_by_alternatives(change, vulnerability) &&
           text_matches(text_of(change, vulnerability), vulnerability->hold_when);
}

static void append_switches(const Change *change, GString *parameters) {
    g_autofree char *built_in = cmdline_built_in(change->state->cmdline);
    FOR_EACH_VULNERABILITY (each) {
        const char *off = off_parameter(change->machine, each);
        if (!goes(change, each)) {
            if (needs_holding(change, each))
                text_append_item(parameters, " ", "%s", each->hold);
            continue;
        }
        // A parameter such as pti=on would overrule the vectors.
        texts_take(change->advice->removes, cmdline_switch_names(off));
        // One that is built into the kernel cannot be taken off, and must be overruled.
        g_autofree char *stays = cmdline_only(built_in, off);
        if (stays || (!is_under_vectors(change, each) && is_reopened(change, each)))
            text_append_item(parameters, " ", "%s", off);
    }
}

// The same words, less what switches SMT off. l1tf=full also flushes on every entry into a guest.
static char *with_smt_on(const State *state) {
    g_autofree char *line = cmdline_in_effect(state->cmdline);
    g_autofree char *words = cmdline_matching(line, SMT_OFF_WORDS);
    GString *rewritten = g_string_new("");
    FOR_EACH_TAKEN (word, cmdline_words(words)) {
        g_autofree char *alone = text_substitute(word, "=nosmt$", "=auto");
        g_autofree char *rest = text_substitute(alone, ",nosmt\\b|(?<==)nosmt,", "");
        if (!g_str_has_prefix(word, "nosmt"))
            text_append_item(rewritten, " ", "%s",
                             g_str_has_prefix(word, "l1tf=full")
                                 ? "l1tf=flush kvm_intel.vmentry_l1d_flush=always"
                                 : rest);
    }
    // A change has at least one word, by which a boot line shows that it was made.
    g_autofree char *general = cmdline_only(line, "mitigations=");
    if (rewritten->len == 0)
        g_string_append(rewritten, text_or(general, "mitigations=auto"));
    return g_string_free(rewritten, false);
}

char *change_parameters_of(const AdvisedMachine *machine, const Alternative *alternative) {
    return alternative->restores_smt ? with_smt_on(machine->state)
                                     : g_strdup(alternative->parameters);
}

static void append_alternative(const Change *change, const Alternative *alternative,
                               GString *parameters) {
    g_autofree char *taken_off =
        cmdline_matching(change->state->cmdline, text_or(alternative->words, ""));
    texts_take(change->advice->removes, cmdline_switch_names(taken_off));
    g_autofree char *words = change_parameters_of(change->machine, alternative);
    FOR_EACH_TAKEN (word, cmdline_words(words)) {
        g_autofree char *set_already = cmdline_only(parameters->str, word);
        bool undoes_drop = text_has(word, "l1d_flush") && texts_have(change->switched_off, "l1tf");
        if (!set_already && !undoes_drop)
            text_append_item(parameters, " ", "%s", word);
    }
}

// A word such as mitigations=auto,nosmt holds SMT off only for the sake of a mitigation.
static bool could_bring_smt_back(const Change *change) {
    g_autofree char *words = cmdline_matching(change->state->cmdline, SMT_OFF_WORDS);
    g_autofree char *own_word = cmdline_only(words, "nosmt");
    if (!words || own_word || change->state->smt == SWITCH_ON || change->advice->restores_smt)
        return false;
    g_autofree char *names = texts_join(change->advice->removes, " ");
    g_autofree char *replaced = cmdline_only(words, names);
    Paths paths = 0;
    FOR_EACH (const char, name, change->switched_off)
        paths |= vulnerability_find(name)->paths;
    return replaced || paths & CROSS_THREAD;
}

static void choose_parameters(const Change *change) {
    Advice *advice = change->advice;
    GString *parameters = g_string_new("");
    if (advice->uses_vectors)
        append_vectors(change, parameters);
    append_switches(change, parameters);
    FOR_EACH (const Alternative, each, change->alternatives)
        append_alternative(change, each, parameters);
    texts_take(advice->removes, cmdline_switch_names(parameters->str));
    if (could_bring_smt_back(change) && !text_has(parameters->str, "nosmt")) {
        g_string_append(parameters, " nosmt");
        texts_add_once(advice->removes, "nosmt");
    }
    g_autofree char *names = texts_join(advice->removes, " ");
    advice->replaces = cmdline_only(change->state->cmdline, names);
    advice->parameters = g_string_free(parameters, false);
}

static void list_reopened(const Change *change) {
    Paths opened = 0;
    FOR_EACH (const Alternative, each, change->alternatives)
        opened |= each->opens;
    FOR_EACH_VULNERABILITY (each) {
        Paths paths =
            is_reopened(change, each) ? each->paths : opened_by_alternatives(change, each);
        if (!paths)
            continue;
        Reopened reopened = {g_strdup(each->name), g_strdup(each->title),
                             advised_machine_cves(change->machine, each),
                             paths_to_names(exposure_widened(paths))};
        // Page table isolation that was forced on hides the kernel's addresses even so.
        if (!advised_machine_is_affected(change->machine, each))
            text_replace(&reopened.title, g_strdup("the kernel's addresses, by timing"));
        g_ptr_array_add(change->advice->reopened, record_adopt(&reopened_codec, &reopened));
        opened |= paths;
    }
    texts_take(change->advice->paths, paths_to_names(exposure_widened(opened)));
}

// The glob that an alternative in use foretells for the file, or NULL.
static const char *foretold_by_alternatives(const Change *change, const char *file,
                                            const char *text) {
    const char *glob = NULL;
    FOR_EACH (const Alternative, each, change->alternatives)
        for (const char *const *rule = each->then; *rule; rule++)
            if (text_is(rule_vulnerability(*rule)->file, file) &&
                (rule == each->then || g_str_has_prefix(text, "Mitigation")))
                glob = glob ? "Mitigation*" : rule_glob(*rule);
    return glob;
}

static void foretell_file(const Change *change, const char *file, const char *text) {
    Advice *advice = change->advice;
    const Vulnerability *first = vulnerability_find(file);
    const char *mitigated_alike = g_str_has_prefix(text, "Mitigation") ? "Mitigation*" : "*";
    const char *after = text;
    // Vectors that are guarded again bring protections back, in ways that the text does not tell.
    if ((advice->uses_vectors && opens_kept_paths(change)) ||
        (first && first->also_served_by &&
         (texts_have(advice->gone, first->also_served_by) || change->alternatives->len > 0)))
        after = mitigated_alike;
    after = text_or(foretold_by_alternatives(change, file, text), after);
    FOR_EACH_VULNERABILITY (each) {
        if (!text_is(each->file, file) || !goes(change, each))
            continue;
        bool is_paid_for = texts_have(change->paid_for, each->name);
        after = is_paid_for ? each->when_off : "*";
        if (is_paid_for) {
            texts_add(advice->changing, file);
            break;
        }
    }
    map_set(advice->foretold, file,
            advice->restores_smt ? text_substitute(after, "(SMT|STIBP).*", "*") : g_strdup(after));
}

static void take_alternative(const Change *change, const Offer *offer) {
    const Alternative *row = alternative_find(offer->name);
    Advice *advice = change->advice;
    g_ptr_array_add(change->alternatives, (void *)row);
    texts_merge(advice->gone, offer->gone);
    texts_take(advice->may_change, texts_from_words(row->may_change));
    if (row->then[0])
        texts_add(advice->shown_by, row->then[0]);
    advice->restores_smt |= row->restores_smt;
}

static void take_choices(const Change *change, bool is_widest) {
    Advice *advice = change->advice;
    FOR_EACH (const MechanismChoice, choice, advice->mechanisms) {
        if (!choice->drop)
            continue;
        texts_merge(change->paid_for, choice->vulnerabilities);
        texts_merge(change->switched_off, choice->switches_off);
        if (!choice->for_guests)
            texts_add(advice->gone, choice->mechanism);
    }
    advice->uses_vectors = is_widest && change->paid_for->len > 0 && can_use_vectors(change);
    FOR_EACH (Offer, offer, advice->uses_vectors ? advice->alternatives : NULL)
        offer->is_used |= alternative_find(offer->name)->comes_with_vectors;
    FOR_EACH_ALTERNATIVE (each) {
        const Offer *offer = advice_offer(advice, each->name);
        if (offer && offer->is_used)
            take_alternative(change, offer);
    }
}

void change_fill(const AdvisedMachine *machine, Advice *advice, bool is_widest) {
    g_autoptr(Texts) paid_for = texts_new();
    g_autoptr(Texts) switched_off = texts_new();
    g_autoptr(GPtrArray) alternatives = g_ptr_array_new();
    Change change = {machine,  machine->state, advice,      advice_kept_paths(advice),
                     paid_for, switched_off,   alternatives};
    take_choices(&change, is_widest);
    choose_parameters(&change);
    list_reopened(&change);
    FOR_EACH_ENTRY (file, machine->state->vulnerabilities)
        if (text_is(file->value, "Not affected"))
            text_map_set(advice->foretold, file->key, file->value);
        else
            foretell_file(&change, file->key, state_lasting_text(machine->state, file->key));
    if (advice->uses_vectors && opens_kept_paths(&change))
        warn(advice->warnings, "restores",
             "Today's mitigations= parameter switches off protection that --untrusted %s needs. "
             "The change for that answer switches it on again, and its gain leaves out what that "
             "costs.",
             untrusted_names[advice->untrusted]);
}
