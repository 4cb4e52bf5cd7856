#include "workload/readiness.h"

#include "base/files.h"
#include "base/system.h"
#include "workload/inputs.h"
#include "workload/room.h"

#include <glob.h>
#include <unistd.h>

static bool is_present(const char *name, const char *search) {
    if (*name != '/') {
        g_autofree char *program = file_find_program(name, search, ".");
        return program != NULL;
    }
    glob_t found;
    bool present = glob(name, GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return present;
}

json_t *readiness_unmet_needs(const json_t *recipe) {
    g_autofree char *search = recipe_search_path(recipe, g_getenv("PATH"));
    json_t *unmet = json_object();
    const char *need = NULL;
    json_t *packages = NULL;
    json_object_foreach (json_object_get(recipe, "needs"), need, packages) {
        g_auto(GStrv) choices = g_strsplit(need, "|", -1);
        GStrv choice = choices;
        while (*choice && !is_present(g_strstrip(*choice), search))
            choice++;
        if (!*choice)
            json_object_set(unmet, need, packages);
    }
    return unmet;
}

char *readiness_never(const json_t *recipe) {
    if (json_text_at(recipe, "never"))
        return g_strdup(json_text_at(recipe, "never"));
    if (json_flag_at(recipe, "root") && geteuid() != 0)
        return g_strdup("it needs root");
    if (json_flag_at(recipe, "display") && !g_getenv("DISPLAY"))
        return g_strdup("it is for graphics (RequiresDisplay), and there is no DISPLAY");
    const json_t *supported = json_object_get(recipe, "architectures");
    g_autofree char *names = json_join(supported, " and ");
    return supported && !json_has_text(supported, system_architecture())
               ? g_strdup_printf("it runs only on %s", names)
               : NULL;
}

static char *unanswered(const json_t *recipe) {
    const char *name = NULL;
    json_t *meaning = NULL;
    json_object_foreach (json_object_get(recipe, "asks"), name, meaning)
        if (!text_or(json_text_at(json_object_get(recipe, "with"), name), NULL))
            return g_strdup_printf("it needs %s; give that with --set %s=...",
                                   json_string_value(meaning), name);
    return NULL;
}

static char *install_command(const Workload *workload, const json_t *options) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "mitibench", "install",
                            text_or(json_text_at(workload->recipe, "named"), workload->id), NULL);
    if (!text_is(workload_size(options), "normal"))
        g_strv_builder_add_many(words, "--size", workload_size(options), NULL);
    g_auto(GStrv) folders = json_to_arguments(
        json_object_get(workload->recipe, "extends") ? json_object_get(options, "profiles") : NULL);
    for (GStrv folder = folders; *folder; folder++)
        g_strv_builder_add_many(words, "--profiles", *folder, NULL);
    g_auto(GStrv) settings = json_to_arguments(json_object_get(options, "set"));
    for (GStrv setting = settings; *setting; setting++)
        if (recipe_takes_setting(workload->recipe, *setting))
            g_strv_builder_add_many(words, "--set", *setting, NULL);
    g_auto(GStrv) command = g_strv_builder_end(words);
    return text_command_line(command);
}

static const char *inputs_problem(json_t *recipe, json_t *checked) {
    const char *folder = json_text_at(recipe, "inputs");
    g_autofree char *noted = folder ? inputs_noted_checksum(folder) : NULL;
    if (!noted)
        return folder ? "its inputs are not installed" : NULL;
    json_put_text(recipe, "checksum", noted);
    if (checked && !json_object_get(checked, folder)) {
        g_autofree char *actual = inputs_checksum(recipe);
        json_object_set_new(checked, folder, json_boolean(text_is(actual, noted)));
    }
    return json_is_false(json_object_get(checked, folder))
               ? "its inputs no longer match their checksum"
               : NULL;
}

static char *uninstalled(Workload *workload, const json_t *options, json_t *checked) {
    // A profile's dependencies are hints, and its install script has the last word.
    bool is_installed_profile =
        json_object_get(workload->recipe, "profile") && !inputs_problem(workload->recipe, NULL);
    g_autoptr(json_t) unmet = is_installed_profile ? NULL : readiness_unmet_needs(workload->recipe);
    g_autoptr(GString) missing = g_string_new("");
    const char *need = NULL;
    json_t *unused = NULL;
    json_object_foreach (unmet, need, unused)
        text_append_item(missing, ", ", "%s", need);
    g_string_replace(missing, "|", " or ", 0);
    if (missing->len > 0)
        g_string_prepend(missing, "it needs ");
    const char *problem =
        missing->len > 0 ? missing->str : inputs_problem(workload->recipe, checked);
    g_autofree char *command = problem ? install_command(workload, options) : NULL;
    return problem ? g_strdup_printf("%s; run: %s", problem, command) : NULL;
}

static char *without_room(const json_t *recipe, const json_t *options) {
    double guest_disk = 0;
    if (!text_is(json_text_at(options, "on"), "guest")) {
        g_autofree char *scratch = room_folder(options);
        return room_obstacle(recipe, scratch);
    }
    // Half of a guest's disk may go to copies of the host's files.
    double wanted = 2 * json_number_at(recipe, "disk");
    bytes_parse(text_or(json_text_at(options, "disk"), USUAL_GUEST_DISK), &guest_disk);
    if (wanted > guest_disk)
        return g_strdup_printf("it needs a guest's disk of %s; raise --disk",
                               bytes_label(wanted).text);
    g_autofree char *scratch = room_folder(options);
    return room_shortage(json_number_at(recipe, "disk"), scratch, "--scratch");
}

void readiness_assess(Workload *workload, const json_t *options, json_t *checked) {
    if (!workload->recipe)
        return;
    g_free(workload->lacks);
    workload->lacks = readiness_never(workload->recipe);
    if (!workload->lacks)
        workload->lacks = unanswered(workload->recipe);
    if (!workload->lacks)
        workload->lacks = uninstalled(workload, options, checked);
    if (!workload->lacks)
        workload->lacks = without_room(workload->recipe, options);
}
