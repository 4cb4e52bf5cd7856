#include "explain/advice/advice.h"

#include "machine/facts.h"
#include "machine/machine_protection.h"
#include "machine/pasted.h"

#define OWNER AdvisedMachine
const Codec advised_machine_codec =
    CODEC(FIELD(cpu, .inner = &cpu_codec), FIELD(state, .inner = &state_codec), FIELD(cpuinfo),
          FIELD(is_virtual), FIELD(is_emulated), FIELD(doubt),
          FIELD(kvm, .names = kvm_access_names), FIELD(alternatives));
#undef OWNER

// docs/advise.md lists the keys below.
const char *const gain_basis_names[] = {"unknown", "measured", "estimated", NULL};
#define GAIN_FIELDS                                                                                \
    KEYED("gain", gain.likely), KEYED("gain_low", gain.low), KEYED("gain_high", gain.high),        \
        KEYED("basis", gain.basis, .names = gain_basis_names)

#define OWNER MechanismChoice
const Codec mechanism_choice_codec =
    OUTPUT_CODEC(FIELD(mechanism), FIELD(may_go), FIELD(drop), FIELD(why), FIELD(parameters),
                 FIELD(vulnerabilities), FIELD(cves), FIELD(paths), FIELD(for_guests), GAIN_FIELDS,
                 FIELD(gain_shared_with), FIELD(goes_with), FIELD(switches_off));
#undef OWNER

#define OWNER Step
const Codec step_codec = OUTPUT_CODEC(FIELD(mechanisms), FIELD(drop), GAIN_FIELDS,
                                      KEYED("of_cpu_time", is_of_cpu_time), FIELD(cves));
#undef OWNER

#define OWNER Offer
const Codec offer_codec =
    OUTPUT_CODEC(FIELD(name), FIELD(kind, .names = alternative_kind_names), FIELD(what),
                 FIELD(parameters), GAIN_FIELDS, FIELD(gain_at_most), FIELD(differs), FIELD(gone),
                 FIELD(paths), FIELD(cves), FIELD(kernels), FIELD(source), FIELD(measure_with),
                 KEYED("allowed", is_allowed), KEYED("used", is_used));
#undef OWNER

#define OWNER Reopened
const Codec reopened_codec =
    OUTPUT_CODEC(FIELD(vulnerability), FIELD(title), FIELD(cves), FIELD(paths));
#undef OWNER

#define OWNER Unprotected
const Codec unprotected_codec =
    OUTPUT_CODEC(FIELD(vulnerability), FIELD(text), FIELD(cves), FIELD(remedy), FIELD(cost),
                 FIELD(low), FIELD(high), FIELD(cost_of));
#undef OWNER

#define OWNER WorkloadGain
const Codec workload_gain_codec = OUTPUT_CODEC(FIELD(system), FIELD(test), GAIN_FIELDS);
#undef OWNER

#define OWNER MachinesSaved
const Codec machines_saved_codec =
    OUTPUT_CODEC(FIELD(of), FIELD(likely), FIELD(low), FIELD(high), GAIN_FIELDS, FIELD(assumes));
#undef OWNER

#define OWNER Advice
const Codec advice_codec = OUTPUT_CODEC(
    FIELD(untrusted, .names = untrusted_names), FIELD(assumption),
    FIELD(kvm, .names = kvm_access_names), FIELD(alternatives, .inner = &offer_codec),
    FIELD(steps, .inner = &step_codec), FIELD(trades, .inner = &offer_codec), FIELD(parameters),
    FIELD(options), FIELD(uses_vectors), FIELD(removes), FIELD(replaces), GAIN_FIELDS,
    FIELD(source), FIELD(known_error), KEYED("emulated", is_emulated),
    KEYED("stand_in", is_stand_in), FIELD(machines_saved, .inner = &machines_saved_codec),
    FIELD(mechanisms, .inner = &mechanism_choice_codec), FIELD(reopened, .inner = &reopened_codec),
    FIELD(paths), FIELD(unprotected, .inner = &unprotected_codec),
    FIELD(workloads, .inner = &workload_gain_codec), KEYED("foretold.vulnerabilities", foretold),
    KEYED("foretold.changing", changing), KEYED("foretold.gone", gone),
    KEYED("foretold.may_change", may_change), KEYED("foretold.shown_by", shown_by),
    KEYED("foretold.restores_smt", restores_smt), FIELD(warnings, .inner = &warning_codec));

AdvisedMachine *advised_machine_describe(Sysroot *sysroot) {
    const char *cpuinfo = sysroot_read(sysroot, "/proc/cpuinfo");
    Cpu *cpu = cpu_describe(sysroot);
    State *state = state_of_machine(sysroot);
    return record_adopt(&advised_machine_codec,
                        &(AdvisedMachine){cpu, state, g_strdup(cpuinfo),
                                          facts_find_virtual(sysroot), cpu_is_emulated(sysroot),
                                          g_strdup(sysroot_read(sysroot, PASTED_DOUBT_FILE)),
                                          kvm_access_find(sysroot),
                                          alternatives_on(sysroot, cpu, state)});
}

Traits advised_machine_traits(const AdvisedMachine *machine) {
    return cpu_traits(machine->cpu->architecture, machine->cpuinfo);
}

Texts *advised_machine_unreported(const AdvisedMachine *machine) {
    return protection_unreported(machine->state, machine->doubt ? NULL : machine->cpuinfo);
}

bool advised_machine_is_affected(const AdvisedMachine *machine,
                                 const Vulnerability *vulnerability) {
    const char *text = map_get(machine->state->vulnerabilities, vulnerability->file);
    return text && !text_is(text, "Not affected");
}

Texts *advised_machine_cves(const AdvisedMachine *machine, const Vulnerability *vulnerability) {
    return texts_from_words(
        advised_machine_is_affected(machine, vulnerability) ? vulnerability->cves : "");
}

Worth gain_worth(Gain gain) {
    if (gain.basis == GAIN_UNKNOWN)
        return WORTH_UNKNOWN;
    if (gain.low >= LEAST_SHOWN_COST)
        return WORTH_GAIN;
    return gain.high <= -LEAST_SHOWN_COST ? WORTH_LOSS : WORTH_NOTHING;
}

bool gain_is_worthwhile(Gain gain) {
    return gain_worth(gain) == WORTH_GAIN && gain.likely >= 0.01;
}

Paths advice_kept_paths(const Advice *advice) {
    return untrusted_paths(untrusted_with_guests(advice->untrusted, advice->kvm != KVM_CLOSED));
}

MechanismChoice *advice_choice(const Advice *advice, const char *mechanism) {
    FOR_EACH (MechanismChoice, choice, advice->mechanisms)
        if (text_is(choice->mechanism, mechanism))
            return choice;
    return NULL;
}

Offer *advice_offer(const Advice *advice, const char *name) {
    const Alternative *row = alternative_find(name);
    FOR_EACH (Offer, offer,
              row && row->kind == ALTERNATIVE_TRADE ? advice->trades : advice->alternatives)
        if (text_is(offer->name, name))
            return offer;
    return NULL;
}

static Texts *with_those_used(Texts *names, const GPtrArray *offers) {
    FOR_EACH (const Offer, offer, offers)
        if (offer->is_used)
            texts_add(names, offer->name);
    return names;
}

Texts *advice_dropped(const Advice *advice) {
    Texts *names = texts_new();
    FOR_EACH (const Step, step, advice->steps)
        texts_merge(names, step->drop ? step->mechanisms : NULL);
    return with_those_used(names, advice->trades);
}

Texts *advice_used(const Advice *advice) {
    return with_those_used(texts_new(), advice->alternatives);
}

Removal advice_removal(const Advice *advice) {
    return (Removal){advice->gone, advice->may_change, advice->shown_by};
}

bool advice_needs_closed_kvm(const Advice *advice) {
    return advice->untrusted == UNTRUSTED_USERS && advice->kvm == KVM_CLOSED &&
           paths_from_names(advice->paths) & (GUEST_HOST | GUEST_GUEST);
}

Texts *advice_cves(const Advice *advice) {
    Texts *cves = texts_new();
    FOR_EACH (const Reopened, reopened, advice->reopened)
        texts_merge(cves, reopened->cves);
    return cves;
}
