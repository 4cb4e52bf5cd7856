#include "profile/recipe.h"

#include "base/error.h"
#include "profile/menus.h"
#include "profile/metrics.h"
#include "profile/needs.h"
#include "profile/scripts.h"
#include "result/slug.h"
#include "workload/inputs.h"

#include <math.h>

enum { TIMEOUT = 4 * 3600 };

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
        text_items(profile_text(profile, "TestProfile/SupportedArchitectures"));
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
    scripts_put_install(profile, recipe);
    json_put_text(recipe, "agreement",
                  profile_text(profile, "TestInformation/InstallationAgreement"));
    json_put_text(recipe, "install-note",
                  profile_text(profile, "TestInformation/PreInstallMessage"));
    json_put_text(recipe, "data", profile->folder);
    inputs_locate(recipe, profile->name, options);
    return g_steal_pointer(&recipe);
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
    scripts_put_trial(workload->recipe, profile, all);
    metrics_add(workload, profile, chosen, all, description);
    if (workload->metrics->len > MAX_METRICS - MAX_SENSOR_METRICS)
        return refuse_null(error,
                           "%s/results-definition.xml: more than the limit of %d results. Split "
                           "the profile.",
                           profile->folder, MAX_METRICS - MAX_SENSOR_METRICS);
    return g_steal_pointer(&workload);
}

Workload *workload_never(const char *id, char *reason) {
    Workload *workload = workload_new(id, id);
    workload->recipe = json_object();
    json_take_text(workload->recipe, "never", reason);
    workload_add_metric(workload, NULL, BETTER_UNKNOWN, NULL);
    return workload;
}
