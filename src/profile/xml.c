#include "profile/xml.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

#include <libxml/parser.h>
#include <libxml/xinclude.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

static json_t *tree_of(xmlNode *node, int depth) {
    if (depth > MAX_PROFILE_XML_DEPTH)
        return NULL;
    if (!xmlFirstElementChild(node)) {
        xmlChar *content = xmlNodeGetContent(node);
        json_t *text = json_from_text((const char *)content);
        xmlFree(content);
        return text;
    }
    g_autoptr(json_t) children = json_object();
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        if (json_array_append_new(json_member(children, (const char *)child->name, json_array),
                                  tree_of(child, depth + 1)) != 0)
            return NULL;
    return g_steal_pointer(&children);
}

static void say_nothing(void *context, const char *format, ...) {
    (void)context, (void)format;
}

static xmlDoc *parse(const char *path, GError **error) {
    enum { QUIETLY = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING };
    g_autoptr(GBytes) contents = file_read_input(path, MAX_PROFILE_XML_BYTES, error);
    if (!contents)
        return NULL;
    gsize size = 0;
    const char *text = g_bytes_get_data(contents, &size);
    xmlSetGenericErrorFunc(NULL, say_nothing);
    xmlResetLastError();
    g_autoptr(xmlDoc) document = xmlReadMemory(text, (int)size, path, NULL, QUIETLY);
    if (document && document->intSubset)
        return refuse_null(error, "%s:1: it has a DOCTYPE. Remove that.", path);
    bool is_suite = g_str_has_suffix(path, "suite-definition.xml");
    if (document &&
        (!is_suite || xmlXIncludeProcessFlags(document, QUIETLY | XML_PARSE_NOXINCNODE) >= 0))
        return g_steal_pointer(&document);
    const xmlError *cause = xmlGetLastError();
    const char *message = cause ? text_or(cause->message, "") : "it is empty";
    return refuse_null(error, "%s:%d: not well-formed XML (%.*s). Mend it there.", path,
                       cause ? cause->line : 1, (int)strcspn(message, "\n"), message);
}

json_t *xml_read(const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return json_object();
    g_autoptr(xmlDoc) document = parse(path, error);
    xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
    json_t *tree = root ? tree_of(root, 0) : NULL;
    if (document && !tree)
        (void)refuse(error, "%s:1: nested deeper than the limit of %d. Flatten it.", path,
                     MAX_PROFILE_XML_DEPTH);
    return tree;
}

json_t *xml_all(const json_t *element, const char *path) {
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    json_t *found = NULL;
    for (GStrv name = names; *name; name++) {
        found = json_object_get(element, *name);
        element = json_array_get(found, 0);
    }
    return found;
}

const char *xml_text(const json_t *element, const char *path) {
    return text_or(json_string_value(json_array_get(xml_all(element, path), 0)), NULL);
}

bool xml_flag(const json_t *element, const char *path) {
    return g_regex_match_simple("^\\s*true\\s*$", text_or(xml_text(element, path), ""),
                                G_REGEX_CASELESS, 0);
}
