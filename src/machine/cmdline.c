#include "machine/cmdline.h"

#include "machine/mechanism.h"

// Those that no row of the tables names.
static const char other_switches[] =
    "mitigations nosmt l1d_flush kvm_intel.vmentry_l1d_flush noibrs noibpb";

static const char portable_tuning[] =
    "preempt transparent_hugepage init_on_alloc init_on_free randomize_kstack_offset nokaslr tsx "
    "hardened_usercopy slab_nomerge page_alloc.shuffle audit cfi ibt nopcid vsyscall";

// The kernel takes '-' and '_' in a name alike.
static char *name_of(const char *word) {
    word += *word == '"';
    return g_strdelimit(g_strndup(word, strcspn(word, "=")), "-", '_');
}

static bool is_among(const char *word, const char *names) {
    g_autofree char *name = name_of(word);
    g_auto(GStrv) all = text_words(names);
    return g_strv_contains((const char *const *)all, name);
}

char *cmdline_setting_of(const char *word) {
    FOR_EACH_VULNERABILITY (each)
        if (each->spellings && is_among(word, each->spellings))
            return g_strdup(each->spellings);
    return name_of(word);
}

static void add_spellings(Texts *names, const char *parameters) {
    FOR_EACH_TAKEN (word, cmdline_words(parameters)) {
        g_autofree char *setting = cmdline_setting_of(word);
        FOR_EACH_TAKEN (name, text_words(setting))
            texts_add_once(names, name);
    }
}

const char *cmdline_all_switch_names(void) {
    static char *all;
    if (all)
        return all;
    g_autoptr(Texts) names = texts_new();
    add_spellings(names, other_switches);
    FOR_EACH_VULNERABILITY (each) {
        add_spellings(names, each->off.x86_64);
        add_spellings(names, each->off.aarch64);
    }
    FOR_EACH_MECHANISM (each) {
        add_spellings(names, each->off.x86_64);
        add_spellings(names, each->off.aarch64);
    }
    return all = texts_join(names, " ");
}

static bool is_switch(const char *word) {
    return is_among(word, cmdline_all_switch_names());
}

GStrv cmdline_words(const char *line) {
    g_autoptr(Texts) words = texts_new();
    for (const char *at = line ? line : ""; *(at += strspn(at, " \t\n"));) {
        const char *start = at;
        for (bool quoted = false; *at && (quoted || !g_ascii_isspace(*at)); at++)
            quoted ^= *at == '"';
        at += at == start;
        g_autofree char *word = g_strndup(start, (size_t)(at - start));
        texts_add(words, word);
    }
    return texts_to_strv(words);
}

// The words with those names, or else all the others. Init's arguments, after "--", have no names.
static char *select_words(const char *line, const char *names, bool named) {
    GString *kept = g_string_new("");
    bool for_init = false;
    FOR_EACH_TAKEN (word, cmdline_words(line)) {
        for_init |= text_is(word, "--");
        if (named == (!for_init && is_among(word, names)))
            text_append_item(kept, " ", "%s", word);
    }
    return g_string_free(kept, false);
}

char *cmdline_without(const char *line, const char *names) {
    return select_words(line, names, false);
}

char *cmdline_without_mitigations(const char *line) {
    return cmdline_without(line, cmdline_all_switch_names());
}

Texts *cmdline_switch_names(const char *parameters) {
    Texts *names = texts_new();
    FOR_EACH_TAKEN (word, cmdline_words(parameters))
        add_spellings(names, is_switch(word) ? word : NULL);
    return names;
}

static char *select_switches(const char *line, const char *parameters, bool named) {
    g_autoptr(Texts) names = cmdline_switch_names(parameters);
    g_autofree char *joined = texts_join(names, " ");
    return select_words(line, joined, named);
}

char *cmdline_current(void) {
    g_autoptr(Sysroot) sysroot = sysroot_live();
    return cmdline_without(sysroot_read(sysroot, "/proc/cmdline"), "BOOT_IMAGE initrd");
}

char *cmdline_add(const char *base, const char *parameters) {
    g_autofree char *rest = select_switches(base, parameters, false);
    g_auto(GStrv) words = cmdline_words(rest);
    GString *line = g_string_new("");
    GStrv word = words;
    for (; *word && !text_is(*word, "--"); word++)
        text_append_item(line, " ", "%s", *word);
    FOR_EACH_TAKEN (added, cmdline_words(parameters))
        text_append_item(line, " ", "%s", added);
    for (; *word; word++)
        text_append_item(line, " ", "%s", *word);
    return g_string_free(line, false);
}

char *cmdline_only(const char *line, const char *parameters) {
    g_autofree char *found = select_switches(line, parameters, true);
    return g_strdup(text_or(found, NULL));
}

char *cmdline_for_guest(const char *line) {
    g_autofree char *names = g_strjoin(" ", cmdline_all_switch_names(), portable_tuning, NULL);
    return select_words(line, names, true);
}

char *cmdline_difference(const char *line, const char *other) {
    g_auto(GStrv) words = cmdline_words(line);
    g_auto(GStrv) others = cmdline_words(other);
    GString *lacking = g_string_new("");
    for (GStrv word = words; *word; word++)
        if (!g_strv_contains((const char *const *)others, *word) &&
            !g_str_has_suffix(*word, "=auto"))
            text_append_item(lacking, " ", "%s", *word);
    return text_finish(lacking);
}

bool cmdline_switches_off(const char *line) {
    FOR_EACH_TAKEN (word, cmdline_words(line))
        if (is_switch(word) && (g_str_has_prefix(word, "no") || strstr(word, ",no_") ||
                                g_str_has_suffix(word, "off") || g_str_has_suffix(word, "=0")))
            return true;
    return false;
}

char *cmdline_matching(const char *line, const char *pattern) {
    GString *found = g_string_new("");
    g_auto(GStrv) words = cmdline_words(line);
    for (GStrv word = words; *word && !text_is(*word, "--"); word++)
        if (text_matches_whole(*word, pattern))
            text_append_item(found, " ", "%s", *word);
    return text_finish(found);
}

char *cmdline_weakening(const char *line, const char *file) {
    g_autofree char *in_effect = cmdline_in_effect(line);
    g_autoptr(Texts) found = texts_new();
    FOR_EACH_VULNERABILITY (each) {
        if (!text_is(each->file, file))
            continue;
        g_autofree char *off =
            g_strjoin(" ", text_or(each->off.x86_64, ""), text_or(each->off.aarch64, ""), NULL);
        g_autofree char *own = cmdline_only(in_effect, off);
        FOR_EACH_TAKEN (word, cmdline_words(own))
            if (cmdline_switches_off(word))
                texts_add_once(found, word);
        g_autofree char *others = cmdline_matching(in_effect, text_or(each->weakened_by, ""));
        FOR_EACH_TAKEN (word, cmdline_words(others))
            texts_add_once(found, word);
    }
    return found->len > 0 ? texts_join(found, " ") : NULL;
}

// Other values leave a trace: lists add up, and "force" marks the CPU as affected.
static bool can_be_overruled(const char *word) {
    return is_switch(word) && g_regex_match_simple("^[^=]+=(on|1|auto|full|flush|prctl|seccomp)$",
                                                   word, G_REGEX_RAW, 0);
}

char *cmdline_in_effect(const char *line) {
    g_auto(GStrv) words = cmdline_words(line);
    GString *kept = g_string_new("");
    for (GStrv word = words; *word && !text_is(*word, "--"); word++) {
        g_autofree char *name = name_of(*word);
        bool is_overruled = false;
        for (GStrv later = can_be_overruled(*word) ? word + 1 : NULL;
             later && *later && !text_is(*later, "--"); later++)
            is_overruled |= is_among(*later, name);
        if (!is_overruled)
            text_append_item(kept, " ", "%s", *word);
    }
    return g_string_free(kept, false);
}

char *cmdline_built_in(const char *line) {
    g_autoptr(GString) found = g_string_new("");
    FOR_EACH_TAKEN (word, cmdline_words(line)) {
        if (is_among(word, "BOOT_IMAGE initrd root"))
            return g_strdup(text_or(found->str, NULL));
        if (can_be_overruled(word))
            text_append_item(found, " ", "%s", word);
    }
    return NULL;
}
