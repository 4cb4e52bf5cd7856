#include "profile/scripts.h"

#include "base/text.h"
#include "workload/inputs.h"

// The suite heeds no exit status, only these files.
static const char prologue[] =
    "set +eu\n"
    "heed() {\n"
    "  if [ -e reboot-needed ]; then\n"
    "    rm -f reboot-needed; echo 'it asks for a reboot, which a profile is not allowed'; exit 1\n"
    "  fi\n"
    "  status=$(cat \"$1\" 2>/dev/null); rm -f \"$1\"\n"
    "  [ \"${status:-0}\" = 0 ] || { echo \"$1 holds $status\"; exit 1; }\n"
    "}\n"
    "shell=$(command -v bash || echo sh)\n";

static void append_support_check(GString *script, const Profile *profile) {
    g_autofree char *path = profile_script(profile, "support-check");
    g_autofree char *quoted = g_shell_quote(text_or(path, ""));
    if (path)
        g_string_append_printf(script,
                               "export TEST_CUSTOM_ERROR=$TMPDIR/unsupported\n\"$shell\" %s\n"
                               "[ ! -s \"$TEST_CUSTOM_ERROR\" ] || { echo \"skip: $(tr '\\n' ' ' "
                               "<\"$TEST_CUSTOM_ERROR\")\"; exit 1; }\n",
                               quoted);
}

void scripts_put_install(const Profile *profile, json_t *recipe) {
    GString *script = g_string_new(prologue);
    append_support_check(script, profile);
    json_put_text(recipe, "setup", script->len > strlen(prologue) ? script->str : NULL);
    g_autofree char *path = profile_script(profile, "install");
    g_autofree char *quoted = g_shell_quote(text_or(path, ""));
    g_autofree char *checksum = path ? file_checksum(path, G_CHECKSUM_SHA256) : NULL;
    if (path)
        g_string_append_printf(script, "\"$shell\" %s \"$INPUTS/\"\nheed install-exit-status\n",
                               quoted);
    // What is installed depends on the script's text and on the base, wherever the profile lies.
    json_object_set_new(recipe, "decisive",
                        json_pack("[ss?O?]", profile->identifier, checksum,
                                  json_object_get(json_object_get(recipe, "extends"), "inputs")));
    json_take_text(recipe, "install", g_string_free(script, false));
}

// Output goes through a file, because a server that the script leaves running would die of a closed
// pipe.
static void put_script(json_t *recipe, const Profile *profile, const char *name,
                       const char *arguments) {
    g_autoptr(GString) script = g_string_new(prologue);
    for (const json_t *own = recipe; profile;
         profile = profile->base, own = json_object_get(own, "extends")) {
        g_autofree char *path = profile_script(profile, name);
        g_autofree char *quoted = g_shell_quote(text_or(path, ""));
        g_autofree char *folder = g_shell_quote(json_text_at(own, "inputs"));
        if (path)
            g_string_append_printf(script,
                                   "cd %s; log=$(mktemp)\n{ HOME=$PWD/ \"$shell\" %s %s\n} "
                                   ">\"$log\" 2>&1\ncat \"$log\"; heed %s-test-exit-status\n",
                                   folder, quoted, arguments, name);
    }
    json_put_text(recipe, name, script->len > strlen(prologue) ? script->str : NULL);
}

void scripts_put_trial(json_t *recipe, const Profile *profile, const char *arguments) {
    static const char *const names[] = {"pre", "interim", "post"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        put_script(recipe, profile, names[i], arguments);
    const char *base = profile->base
                           ? text_or(profile_text(profile->base, "TestInformation/Executable"),
                                     profile->base->name)
                           : NULL;
    g_autofree char *own =
        g_shell_quote(text_or(profile_text(profile, "TestInformation/Executable"), profile->name));
    g_autofree char *inherited = base ? g_shell_quote(base) : g_strdup(own);
    json_take_text(recipe, "command",
                   g_strdup_printf("set +eu; program=%s\n[ -e \"$program\" ] || cd "
                                   "\"${TEST_EXTENDS:-.}\"; [ -e \"$program\" ] || program=%s\n"
                                   "[ -x \"$program\" ] || { echo \"its install script left no "
                                   "executable $program\"; exit 1; }\n./\"$program\" %s\nexit 0",
                                   own, inherited, arguments));
    json_take_text(recipe, "check", g_strconcat(prologue, "heed test-exit-status", NULL));
}
