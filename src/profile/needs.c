#include "profile/needs.h"

#include "base/files.h"
#include "base/system.h"
#include "base/text.h"
#include "profile/xml.h"
#include "workload/definition.h"

#include <math.h>
#include <string.h>

static const json_t *known_dependencies(GError **error) {
    static json_t *known;
    g_autofree char *path = known ? NULL : path_of_data("workloads/profiles/dependencies.yaml");
    g_autoptr(YamlNode) root = path ? yaml_load(path, error) : NULL;
    if (root)
        known = definition_read_dependencies(root, error);
    return known;
}

// NULL for a kind of file that has no usual place.
static char *places_of(const char *name) {
    if (*name == '/' || !strpbrk(name, "./"))
        return g_strdup(name);
    if (g_regex_match_simple("\\.h(pp)?$", name, 0, 0))
        return g_strdup_printf("/usr/include/%s|/usr/include/*/%s", name, name);
    return g_regex_match_simple("^lib.*\\.(so|a)$", name, 0, 0)
               ? g_strdup_printf("/usr/lib*/%s|/usr/lib/*/%s", name, name)
               : NULL;
}

static void add_dependencies(const Profile *profile, const json_t *known, json_t *recipe) {
    static const char *const lists[] = {"TestProfile/ExternalDependencies",
                                        "TestProfile/SystemDependencies"};
    json_t *needs = json_member(recipe, "needs", json_object);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autofree char *list = g_strdup(text_or(xml_text(profile->definition, lists[i]), ""));
        g_auto(GStrv) names = text_words(g_strdelimit(list, ",", ' '));
        for (GStrv name = names; *name; name++) {
            g_autofree char *places = i > 0 ? places_of(*name) : NULL;
            if (json_object_get(known, *name))
                json_object_update(needs, json_object_get(known, *name));
            else if (places)
                json_object_set_new(needs, places, json_object());
            else
                json_add_text_once(json_member(recipe, "unchecked", json_array), *name);
        }
    }
    if (profile->base)
        add_dependencies(profile->base, known, recipe);
}

static bool is_for_here(const json_t *package) {
    const char *platforms = xml_text(package, "PlatformSpecific");
    g_auto(GStrv) architectures = text_items(xml_text(package, "ArchitectureSpecific"));
    return (!platforms || text_has(platforms, "Linux")) &&
           (!*architectures ||
            g_strv_contains((const char *const *)architectures, system_architecture()));
}

static bool put_checksum(json_t *source, const char *key, const json_t *package,
                         const char *element, size_t digits) {
    g_autofree char *text = g_strdup(text_or(xml_text(package, element), ""));
    json_put_text(source, key, g_strstrip(text));
    return !*text || (strlen(text) == digits && strspn(text, "0123456789abcdefABCDEF") == digits);
}

static bool add_source(const Profile *profile, const json_t *package, const json_t *options,
                       json_t *recipe, GError **error) {
    g_auto(GStrv) urls = text_items(xml_text(package, "URL"));
    g_autofree char *name = xml_text(package, "FileName") ? g_strdup(xml_text(package, "FileName"))
                                                          : g_path_get_basename(text_or(*urls, ""));
    g_autoptr(json_t) source = json_pack(
        "{so sf sb}", "urls", json_from_arguments(urls), "size",
        fmax(fmin(g_ascii_strtod(text_or(xml_text(package, "FileSize"), "0"), NULL), 1e18), 0),
        "optional", xml_flag(package, "Optional"));
    if (!*g_strstrip(name) || strchr(name, '/') || text_is(name, ".") || text_is(name, "..") ||
        !put_checksum(source, "sha256", package, "SHA256", 64) ||
        !put_checksum(source, "md5", package, "MD5", 32))
        return refuse(error,
                      "%s/downloads.xml: the package '%s' needs a plain FileName, and checksums of "
                      "32 (MD5) or 64 (SHA256) hexadecimal digits",
                      profile->folder, name);
    g_autofree char *home = json_to_bytes(json_object_get(options, "pts-home"));
    g_autofree char *cached = g_build_filename(home, "download-cache", name, NULL);
    g_autofree char *address =
        g_file_test(cached, G_FILE_TEST_EXISTS) ? g_filename_to_uri(cached, NULL, NULL) : NULL;
    json_put_text(source, "copy", address);
    json_object_set(json_member(recipe, "sources", json_object), name, source);
    return true;
}

bool needs_add(const Profile *profile, const json_t *options, json_t *recipe, GError **error) {
    const json_t *known = known_dependencies(error);
    if (!known)
        return false;
    add_dependencies(profile, known, recipe);
    const json_t *packages = xml_all(profile->downloads, "Downloads/Package");
    for (size_t i = 0; i < json_array_size(packages); i++)
        if (is_for_here(json_array_get(packages, i)) &&
            !add_source(profile, json_array_get(packages, i), options, recipe, error))
            return false;
    return true;
}
