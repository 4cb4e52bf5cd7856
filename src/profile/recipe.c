#include "profile/recipe.h"

#include "base/files.h"
#include "profile/menus.h"
#include "profile/needs.h"
#include "result/slug.h"
#include "workload/inputs.h"

#include <math.h>
#include <string.h>

enum { TIMEOUT = 4 * 3600 };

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

static void put_install(const Profile *profile, json_t *recipe) {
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

static void put_base(json_t *recipe, const Profile *base, json_t *base_recipe) {
    json_t *variables = json_object_get(recipe, "with");
    const char *folder = json_text_at(base_recipe, "inputs");
    g_autofree char *upper = g_strdelimit(g_ascii_strup(base->name, -1), "-.+", '_');
    g_autofree char *name = g_strconcat("TEST_", upper, NULL);
    json_object_update_missing(variables, json_object_get(base_recipe, "with"));
    json_take_text(variables, name, g_strconcat(folder, "/", NULL));
    json_take_text(variables, "TEST_EXTENDS", g_strconcat(folder, "/", NULL));
    json_object_set_new(recipe, "path", json_pack("[s]", folder));
    json_object_set(recipe, "extends", base_recipe);
}

static double number_in(const Profile *profile, const char *path) {
    return fmax(fmin(g_ascii_strtod(text_or(profile_text(profile, path), "0"), NULL), 1e12), 0);
}

static void put_conditions(const Profile *profile, json_t *recipe) {
    json_take_text(recipe, "never", profile_unsupported(profile));
    g_auto(GStrv) architectures =
        xml_list(profile_text(profile, "TestProfile/SupportedArchitectures"));
    if (*architectures)
        json_object_set_new(recipe, "architectures", json_from_arguments(architectures));
    bool display = profile_flag(profile, "TestProfile/RequiresDisplay");
    bool outside = profile_flag(profile, "TestProfile/RequiresInternet") ||
                   profile_flag(profile, "TestProfile/RequiresNetwork");
    json_object_update_new(
        recipe, json_pack("{ss sb sb sb sf sf sf}", "network", outside ? "outside" : "isolated",
                          "display", display, "root",
                          profile_flag(profile, "TestProfile/RequiresRoot") ||
                              profile_flag(profile, "TestProfile/RequiresRootInstall"),
                          "storage", text_is(profile_text(profile, "TestProfile/TestType"), "Disk"),
                          "install-disk", number_in(profile, "TestProfile/EnvironmentSize") * 1e6,
                          "disk", number_in(profile, "TestProfile/EnvironmentTestingSize") * 1e6,
                          "takes", number_in(profile, "TestProfile/EstimatedTimePerRun")));
}

json_t *recipe_of_profile(const Profile *profile, const json_t *options, GError **error) {
    g_autoptr(json_t) recipe =
        json_pack("{ss so so s{so}}", "profile", profile->identifier, "named",
                  json_from_text(profile->folder), "menus", menus_describe(profile), "with",
                  "DEBUG_REAL_HOME", json_from_text(g_get_home_dir()));
    g_autoptr(json_t) base =
        profile->base ? recipe_of_profile(profile->base, options, error) : NULL;
    if ((profile->base && !base) || !needs_add(profile, options, recipe, error))
        return NULL;
    if (base)
        put_base(recipe, profile->base, base);
    put_conditions(profile, recipe);
    put_install(profile, recipe);
    json_put_text(recipe, "agreement",
                  profile_text(profile, "TestInformation/InstallationAgreement"));
    json_put_text(recipe, "install-note",
                  profile_text(profile, "TestInformation/PreInstallMessage"));
    json_put_text(recipe, "data", profile->folder);
    inputs_locate(recipe, profile->name, options);
    return g_steal_pointer(&recipe);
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

static void put_scripts(json_t *recipe, const Profile *profile, const char *arguments) {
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

// Parsers that would give the same result in the suite share a metric.
static int metric_for(Workload *workload, const Profile *profile, const json_t *parser,
                      const char *description) {
    const char *scale = json_flag_at(parser, "pass-fail")
                            ? "pass"
                            : text_or(json_text_at(parser, "ResultScale"),
                                      profile_text(profile, "TestInformation/ResultScale"));
    g_autoptr(GString) own =
        g_string_new(text_or(json_text_at(parser, "ArgumentsDescription"), description));
    if (json_text_at(parser, "AppendToArgumentsDescription"))
        text_append_item(own, " - ", "%s", json_text_at(parser, "AppendToArgumentsDescription"));
    g_autofree char *id = slug_of_test(workload->title, g_strstrip(own->str));
    g_autoptr(json_t) rules = json_pack(
        "{ss ss ss? sb}", "id", id, "case", own->str, "scale", scale, "secondary",
        g_ascii_strcasecmp(text_or(json_text_at(parser, "Importance"), ""), "secondary") == 0);
    for (guint i = 0; i < workload->metrics->len; i++)
        if (json_equal(((const Metric *)workload->metrics->pdata[i])->rules, rules))
            return (int)i;
    Better better =
        better_from_proportion(text_or(json_text_at(parser, "ResultProportion"),
                                       profile_text(profile, "TestInformation/Proportion")));
    Metric *metric = workload_add_metric(
        workload, scale, json_flag_at(parser, "pass-fail") ? BETTER_UNKNOWN : better, NULL);
    metric->rules = g_steal_pointer(&rules);
    metric->optional = true;
    return (int)workload->metrics->len - 1;
}

static json_t *parser_of(const Profile *profile, json_t *element, const char *chosen,
                         const char *all) {
    json_t *parser = json_object();
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach (element, name, unused)
        json_put_text(parser, name, xml_text(element, name));
    const char *key = json_text_at(parser, "ResultKey");
    g_autoptr(GString) marker = g_string_new(text_is(key, "PTS_TEST_ARGUMENTS")       ? all
                                             : text_is(key, "PTS_USER_SET_ARGUMENTS") ? chosen
                                                                                      : "RESULT");
    g_string_replace(marker, " ", "", 0);
    json_object_set_new(parser, "marker", json_from_text(marker->str));
    json_object_set_new(
        parser, "pass-fail",
        json_boolean(text_has(text_or(json_text_at(parser, "DisplayFormat"),
                                      profile_text(profile, "TestInformation/DisplayFormat")),
                              "PASS_FAIL")));
    return parser;
}

static void add_metrics(Workload *workload, const Profile *profile, const char *chosen,
                        const char *all, const char *description) {
    const json_t *results = profile_results(profile);
    if (text_is(xml_text(results, "SystemMonitor/Sensor"), "sys.time"))
        json_object_set_new(workload->recipe, "timed",
                            json_integer(metric_for(workload, profile, NULL, description)));
    json_t *parsers = json_member(workload->recipe, "parsers", json_array);
    const json_t *elements = xml_all(results, "ResultsParser");
    for (size_t i = 0; i < json_array_size(elements); i++) {
        g_autoptr(json_t) parser = parser_of(profile, json_array_get(elements, i), chosen, all);
        if (!text_has(all, text_or(json_text_at(parser, "MatchToTestArguments"), "")))
            continue;
        json_object_set_new(parser, "metric",
                            json_integer(metric_for(workload, profile, parser, description)));
        json_array_append(parsers, parser);
    }
    if (workload->metrics->len == 0) {
        metric_for(workload, profile, NULL, description);
        json_object_update_missing_new(
            workload->recipe,
            json_pack("{ss}", "never", "none of its parsers is for these options"));
    }
}

Workload *workload_of_profile(const Profile *profile, const json_t *shared, const json_t *choice,
                              GError **error) {
    const char *description = text_or(json_text_at(choice, "description"),
                                      profile_text(profile, "TestInformation/SubTitle"));
    g_autofree char *name = slug_of(text_or(description, "default"));
    g_autofree char *id = g_strjoin("/", profile->identifier, name, NULL);
    g_autoptr(Workload) workload =
        workload_new(id, text_or(profile_text(profile, "TestInformation/Title"), profile->name));
    g_autofree char *chosen = g_strstrip(g_strdup(text_or(json_text_at(choice, "arguments"), "")));
    // Old results repeat the default arguments among the chosen ones.
    const char *usual = text_or(profile_text(profile, "TestSettings/Default/Arguments"), "");
    g_autofree char *all = g_strstrip(
        g_strjoin(" ", usual, chosen + (g_str_has_prefix(chosen, usual) ? strlen(usual) : 0),
                  profile_text(profile, "TestSettings/Default/PostArguments"), NULL));
    workload->recipe = json_copy((json_t *)shared);
    workload->version = g_strdup(profile_text(profile, "TestInformation/AppVersion"));
    workload->arguments = *chosen ? g_strdup(chosen) : NULL;
    workload->timeout = TIMEOUT;
    json_object_set(workload->recipe, "asks", json_object_get(choice, "asks"));
    json_put_text(workload->recipe, "case", description);
    put_scripts(workload->recipe, profile, all);
    add_metrics(workload, profile, chosen, all, description);
    if (workload->metrics->len > MAX_METRICS - MAX_SENSOR_METRICS)
        return (void)refuse(error,
                            "%s/results-definition.xml: more than the limit of %d results. Split "
                            "the profile.",
                            profile->folder, MAX_METRICS - MAX_SENSOR_METRICS),
               NULL;
    return g_steal_pointer(&workload);
}

Workload *workload_never(const char *id, char *reason) {
    Workload *workload = workload_new(id, id);
    workload->recipe = json_object();
    json_take_text(workload->recipe, "never", reason);
    workload_add_metric(workload, NULL, BETTER_UNKNOWN, NULL);
    return workload;
}
