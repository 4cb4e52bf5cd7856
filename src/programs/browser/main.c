// mitibench-browser: prepares Firefox's preferences, and gets a score out of a page.
//   preferences                    prints a user.js, from $PORT and $PREFS
//   visit URL SCRIPT [ARGUMENT...] opens the page, and prints what the script gives
#include "programs/browser/marionette.h"

// Reads back each value. A name that Firefox has no default for would be set and do nothing.
static const char proof_script[] =
    "const read = (branch, name) => {"
    "  for (const type of ['Bool', 'Int', 'String'])"
    "    try { return branch[`get${type}Pref`](name); } catch {}"
    "};"
    "for (const [name, value] of Object.entries(arguments[0])) {"
    "  const usual = read(Services.prefs.getDefaultBranch(''), name);"
    "  const actual = read(Services.prefs, name);"
    "  if (usual === undefined) return `this Firefox has no preference ${name}`;"
    "  if (actual !== value) return `${name} reads back as ${actual}`;"
    "}";

static json_t *asked_preferences(void) {
    json_t *preferences = json_object();
    FOR_EACH_TAKEN (line, g_strsplit(text_or(g_getenv("PREFS"), ""), "\n", -1)) {
        g_auto(GStrv) parts = g_strsplit(line, "=", 2);
        const char *text = parts[0] ? text_or(parts[1], "") : "";
        g_autoptr(json_t) typed = json_loads(text, JSON_DECODE_ANY, NULL);
        bool is_typed = json_is_boolean(typed) || json_is_integer(typed) || json_is_string(typed);
        json_object_set_new(preferences, parts[0],
                            is_typed ? g_steal_pointer(&typed) : json_from_text(text));
    }
    return preferences;
}

static int port(void) {
    return (int)strtol(text_or(g_getenv("PORT"), "0"), NULL, 10);
}

static void print_preferences(void) {
    g_autoptr(json_t) all =
        json_pack("{si si sb}", "marionette.port", port(), "dom.max_script_run_time", 0,
                  "security.fileuri.strict_origin_policy", false);
    json_object_update_new(all, asked_preferences());
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (all, name, value) {
        g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY);
        printf("user_pref(\"%s\", %s);\n", name, text);
    }
}

static bool order(FILE *firefox, const char *command, const char *key, const char *value,
                  GError **error) {
    g_autoptr(json_t) reply =
        marionette_call(firefox, command, json_pack("{so}", key, json_from_text(value)), error);
    return reply != NULL;
}

static json_t *execute(FILE *firefox, const char *script, json_t *arguments, GError **error) {
    return marionette_call(
        firefox, "WebDriver:ExecuteScript",
        json_pack("{so sO}", "script", json_from_text(script), "args", arguments), error);
}

static bool prove_preferences(FILE *firefox, GError **error) {
    g_autoptr(json_t) arguments = json_pack("[o]", asked_preferences());
    if (!order(firefox, "Marionette:SetContext", "value", "chrome", error))
        return false;
    g_autoptr(json_t) reply = execute(firefox, proof_script, arguments, error);
    if (json_text_at(reply, "value"))
        return fail(error, "not-applied: %s", json_text_at(reply, "value"));
    return reply && order(firefox, "Marionette:SetContext", "value", "content", error);
}

// The script gives a promise, so that nothing polls the page while it works. When the page goes on
// to another, it is run again there.
static bool await_score(FILE *firefox, const char *script, json_t *arguments, GError **error) {
    for (;; g_usleep(G_USEC_PER_SEC)) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(json_t) reply = execute(firefox, script, arguments, &cause);
        if (json_text_at(reply, "value"))
            return puts(json_text_at(reply, "value")) >= 0;
        if (cause && !text_has(cause->message, "unloaded"))
            return fail(error, "%s", cause->message);
    }
}

static bool visit(const char *url, const char *path, char **words, GError **error) {
    g_autofree char *script = NULL;
    g_autoptr(json_t) arguments = json_from_arguments(words);
    FILE *firefox =
        g_file_get_contents(path, &script, NULL, error) ? marionette_connect(port(), error) : NULL;
    if (!firefox)
        return false;
    g_autofree char *absolute = g_canonicalize_filename(url, NULL);
    g_autofree char *local = text_has(url, "://") ? NULL : g_filename_to_uri(absolute, NULL, NULL);
    bool scored = prove_preferences(firefox, error) &&
                  order(firefox, "WebDriver:Navigate", "url", text_or(local, url), error) &&
                  await_score(firefox, script, arguments, error);
    fclose(firefox);
    return scored;
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    if (argc == 2 && text_is(argv[1], "preferences"))
        print_preferences();
    else if (argc >= 4 && text_is(argv[1], "visit"))
        visit(argv[2], argv[3], argv + 4, &error);
    else
        (void)fail(&error, "usage: preferences | visit URL SCRIPT [ARGUMENT...]");
    if (error)
        fprintf(stderr, "%s\n", error->message);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
