#include "machine/state.h"

#include "base/text.h"
#include "machine/cpu.h"
#include "machine/mechanism.h"
#include "machine/privacy.h"
#include "machine/protection.h"

#include <string.h>
#include <sys/klog.h>

static const char *text_of(const json_t *state, const char *file) {
    return json_text_at(json_object_get(state, "vulnerabilities"), file);
}

static json_t *read_vulnerabilities(Sysroot *sysroot) {
    json_t *texts = json_object();
    g_auto(GStrv) files = sysroot_list(sysroot, CPU_FOLDER "/vulnerabilities");
    for (GStrv file = files; *file; file++)
        json_put_text(texts, *file, sysroot_read(sysroot, CPU_FOLDER "/vulnerabilities/%s", *file));
    return texts;
}

// Once is enough, since the answer is settled at boot. Most kernels let only root read the log.
static char *find_kpti_in_boot_log(const char *unused) {
    enum { READ_ALL = 3, SIZE_OF_BUFFER = 10 };
    static const char line[] = "detected: Kernel page table isolation";
    static int found = -1;
    (void)unused;
    if (found < 0) {
        int size = MAX(klogctl(SIZE_OF_BUFFER, NULL, 0), 0);
        g_autofree char *log = g_malloc0((size_t)size + 1);
        found = klogctl(READ_ALL, log, size) > 0 && strstr(log, line);
    }
    return found ? g_strdup(line) : NULL;
}

// Where it is forced on, meltdown goes on reading "Not affected". arm64 has no flag for it.
static bool isolates_page_tables(Sysroot *sysroot, const char *cpuinfo) {
    return cpu_has_flag(cpuinfo, "pti") || (text_has(cpuinfo, "CPU implementer") &&
                                            sysroot_probe(sysroot, "kpti", find_kpti_in_boot_log));
}

static json_t *mechanisms_in_use(Sysroot *sysroot, json_t *vulnerabilities, const char *cpuinfo) {
    bool no_siblings = text_is(sysroot_read(sysroot, CPU_FOLDER "/smt/active"), "0");
    json_t *names = json_array();
    for (const Mechanism *each = mechanism_table; each < mechanism_table + mechanism_count;
         each++) {
        bool used = !each->for_guests && mechanism_shown_by_any(each, vulnerabilities);
        if (text_is(each->name, "pti"))
            used |= isolates_page_tables(sysroot, cpuinfo);
        // A guest clears the buffers even so, in case its host has the microcode.
        if (text_is(each->name, "verw"))
            used |= text_has(json_text_at(vulnerabilities, "tsa"), "Clear CPU buffers attempted") &&
                    cpu_has_flag(cpuinfo, "hypervisor");
        if (text_is(each->name, "stibp"))
            used &= !no_siblings;
        if (used)
            json_add_text_once(names, each->name);
    }
    return names;
}

json_t *state_of_machine(Sysroot *sysroot) {
    const char *cpuinfo = sysroot_read(sysroot, "/proc/cpuinfo");
    g_autoptr(GArray) online = cpu_list_parse(sysroot_read(sysroot, CPU_FOLDER "/online"));
    json_t *vulnerabilities = read_vulnerabilities(sysroot);
    json_t *state = json_object();
    json_put_text(state, "kernel", sysroot_read(sysroot, "/proc/sys/kernel/osrelease"));
    json_put_text(state, "kernel_build", sysroot_read(sysroot, "/proc/sys/kernel/version"));
    json_take_text(state, "cmdline", privacy_scrub_cmdline(sysroot_read(sysroot, "/proc/cmdline")));
    json_take_text(state, "microcode", cpu_microcode(sysroot, cpuinfo));
    const char *clock =
        sysroot_read(sysroot, "/sys/devices/system/clocksource/clocksource0/current_clocksource");
    json_put_text(state, "clocksource", text_is(clock, "tsc-early") ? "tsc" : clock);
    if (online)
        json_object_set_new(state, "threads", json_integer(online->len));
    const char *siblings = sysroot_read(sysroot, CPU_FOLDER "/smt/active");
    if (siblings)
        json_put_text(state, "smt", text_is(siblings, "1") ? "on" : "off");
    json_object_set_new(state, "vulnerabilities", vulnerabilities);
    json_object_set_new(state, "mechanisms", mechanisms_in_use(sysroot, vulnerabilities, cpuinfo));
    return state;
}

json_t *state_of_process(json_t *machine, Speculation switches) {
    json_t *state = json_deep_copy(machine);
    // arm64 answers "not affected" to the process when SSBD is forced on at boot.
    if (switches.ssbd == SPECULATION_UNAFFECTED &&
        text_has(text_of(state, "spec_store_bypass"), "Bypass disabled"))
        switches.ssbd = SPECULATION_ALWAYS;
    json_put_text(state, "ssbd", speculation_name(switches.ssbd));
    json_put_text(state, "stibp", speculation_name(switches.stibp));

    json_t *names = json_object_get(state, "mechanisms");
    if (speculation_is_on(switches.ssbd))
        json_add_text_once(names, "ssbd");
    const char *branches = text_of(state, "spectre_v2");
    if (speculation_is_on(switches.stibp) && text_has(branches, "IBPB: conditional"))
        json_add_text_once(names, "ibpb");
    if (speculation_is_on(switches.stibp) && text_has(branches, "STIBP: conditional"))
        json_add_text_once(names, "stibp");
    return state;
}

const char *state_stibp_note(const json_t *state) {
    const char *text = text_of(state, "spectre_v2");
    return text_has(text, "STIBP: always-on") && text_has(text, "IBPB: conditional") &&
                   json_has_text(json_object_get(state, "mechanisms"), "stibp")
               ? "STIBP is always on here, with or without this switch, which adds only IBPB"
               : NULL;
}

json_t *state_here(void) {
    g_autoptr(Sysroot) sysroot = sysroot_live();
    g_autoptr(json_t) machine = state_of_machine(sysroot);
    return state_of_process(machine, speculation_of_thread());
}

// What a file has to do with a mechanism that its own text does not prove to be in use.
static bool shares_in(const char *name, const char *file, const char *text) {
    if (text_is(file, "meltdown"))
        return text_is(name, "pti");
    if (text_is(file, "spec_store_bypass"))
        return text_is(name, "ssbd");
    if (text_is(file, "tsa"))
        return text_is(name, "verw") && text_has(text, "Clear CPU buffers attempted");
    if (text_is(file, "mmio_stale_data"))
        return text_is(name, "verw") && text_has(text, "Clear CPU buffers");
    return text_is(file, "spectre_v2") &&
           ((text_is(name, "ibpb") && text_has(text, "IBPB: conditional")) ||
            (text_is(name, "stibp") && text_has(text, "STIBP: conditional")));
}

json_t *state_mechanisms_for(const json_t *state, const char *file, bool for_guests) {
    const char *text = text_of(state, file);
    json_t *names = json_array();
    for (const Mechanism *each = mechanism_table; each < mechanism_table + mechanism_count;
         each++) {
        bool in_use = for_guests ? each->for_guests
                                 : json_has_text(json_object_get(state, "mechanisms"), each->name);
        if (in_use && (mechanism_shown_by(each, file, text) || shares_in(each->name, file, text)))
            json_add_text_once(names, each->name);
    }
    return names;
}

static bool same_but_for(const json_t *left, const json_t *right, const char *const *ignored) {
    if (!left || !right || left == right)
        return left == right;
    g_autoptr(json_t) first = json_copy((json_t *)left);
    g_autoptr(json_t) second = json_copy((json_t *)right);
    for (; *ignored; ignored++) {
        json_object_del(first, *ignored);
        json_object_del(second, *ignored);
    }
    return json_equal(first, second);
}

bool state_same(const json_t *left, const json_t *right) {
    return same_but_for(left, right, (const char *const[]){"cmdline", "clocksource", NULL});
}

bool state_same_run(const json_t *left, const json_t *right) {
    return same_but_for(left, right,
                        (const char *const[]){"cmdline", "clocksource", "build", "prefs", NULL});
}

static char *as_text(const json_t *value) {
    if (json_is_array(value))
        return json_array_size(value) > 0 ? json_join(value, ", ") : g_strdup("none");
    if (json_is_string(value) && json_string_length(value) > 0)
        return g_strdup(json_string_value(value));
    return json_to_line(value);
}

json_t *state_flatten(const json_t *state) {
    json_t *flat = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)state, key, value) {
        const char *inner_key = NULL;
        json_t *inner = NULL;
        json_object_foreach (value, inner_key, inner) {
            g_autofree char *name = g_strconcat(text_is(key, "env") ? "env " : "", inner_key, NULL);
            json_take_text(flat, name, as_text(inner));
        }
        if (!json_is_object(value) && !text_is(key, "cmdline"))
            json_take_text(flat, key, as_text(value));
    }
    return flat;
}

json_t *state_differences(const json_t *left, const json_t *right) {
    g_autoptr(json_t) first = state_flatten(left);
    g_autoptr(json_t) second = state_flatten(right);
    g_autoptr(json_t) either = json_copy(first);
    json_object_update(either, second);
    json_t *keys = json_array();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (either, key, value)
        if (!json_same(json_object_get(first, key), json_object_get(second, key)))
            json_array_append_new(keys, json_string(key));
    return keys;
}

// Whether a file has fewer mechanisms at work in `weaker`, and none in their place.
static bool loses_mechanisms(const json_t *stronger, const json_t *weaker, const char *file) {
    size_t counts[2] = {0};
    const json_t *states[] = {stronger, weaker};
    for (int side = 0; side < 2; side++) {
        g_autoptr(json_t) ordinary = state_mechanisms_for(states[side], file, false);
        g_autoptr(json_t) for_guests = state_mechanisms_for(states[side], file, true);
        counts[side] = json_array_size(ordinary) + json_array_size(for_guests);
    }
    return counts[1] < counts[0];
}

json_t *state_reopened(const json_t *stronger, const json_t *weaker) {
    json_t *files = json_array();
    const char *file = NULL;
    json_t *text = NULL;
    json_object_foreach (json_object_get(stronger, "vulnerabilities"), file, text) {
        if (!text_of(weaker, file))
            continue;
        Protection before = protection_of(json_string_value(text));
        Protection after = protection_of(text_of(weaker, file));
        if (after == PROTECTION_UNAFFECTED || before == PROTECTION_UNAFFECTED)
            continue;
        if (after < before || (after == before && loses_mechanisms(stronger, weaker, file)))
            json_array_append_new(files, json_string(file));
    }
    return files;
}

json_t *state_extra_mechanisms(const json_t *state, const json_t *other) {
    return json_texts_without(json_object_get(state, "mechanisms"),
                              json_object_get(other, "mechanisms"));
}

int state_strength(const json_t *state) {
    int strength = (int)json_array_size(json_object_get(state, "mechanisms"));
    const char *file = NULL;
    json_t *text = NULL;
    json_object_foreach (json_object_get(state, "vulnerabilities"), file, text) {
        Protection protection = protection_of(json_string_value(text));
        // Counted down from "fine", so that a file that one kernel lacks adds nothing.
        strength -= (int)PROTECTION_PROTECTED - (int)MIN(protection, PROTECTION_PROTECTED);
    }
    return strength;
}
