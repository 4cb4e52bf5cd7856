#include "measure/workload/schema.h"

#include "measure/workload/output.h"

const Rule pattern_rule = {".+", "a regular expression"};

const YamlNode *schema_child(const YamlNode *map, const char *key) {
    g_autofree char *wanted = text_as_key(key);
    FOR_EACH (const YamlNode, child, map && map->kind == YAML_MAP ? map->children : NULL) {
        g_autofree char *name = text_as_key(child->key);
        if (text_is(name, wanted))
            return child;
    }
    return NULL;
}

static bool obeys(const YamlNode *node, const char *text, const Rule *rule, GError **error) {
    if (rule == &pattern_rule)
        return output_pattern_check(text, error) ||
               fail_within(error, "%s:%d: ", node->path, node->line);
    return !rule || text_matches_whole(text, rule->pattern) ||
           yaml_refuse(error, node, "'%.80s' is not %s", text, rule->words);
}

static json_t *read_flag(const char *text) {
    g_autofree char *word = text_as_key(text);
    if (text_matches(word, "^(true|yes|on)$"))
        return json_true();
    return text_matches(word, "^(false|no|off)$") ? json_false() : NULL;
}

static json_t *read_quantity(const char *text, KeyType type) {
    double amount = 0;
    char *end = NULL;
    if (type == KEY_NUMBER)
        amount = g_ascii_strtod(text, &end);
    bool read = type == KEY_NUMBER
                    ? *text && !*end && isfinite(amount)
                    : (type == KEY_TIME ? duration_parse : bytes_parse)(text, &amount);
    return read ? json_real(amount) : NULL;
}

static json_t *read_scalar(const YamlNode *node, const Key *key, GError **error) {
    static const char *const wanted[] = {
        [KEY_TEXT] = "text. Quote text that holds ': ' or starts with a bracket",
        [KEY_PATTERN] = "a regular expression. Put it in single quotes",
        [KEY_FLAG] = "true or false",
        [KEY_NUMBER] = "a number such as 0.5",
        [KEY_TIME] = "a time such as 30s or 10m",
        [KEY_BYTES] = "a size such as 10M or 2G",
    };
    json_t *value = NULL;
    if (node->text && (key->type == KEY_TEXT || key->type == KEY_PATTERN))
        return obeys(node, node->text, key->type == KEY_TEXT ? key->rule : &pattern_rule, error)
                   ? json_string(node->text)
                   : NULL;
    if (node->text)
        value =
            key->type == KEY_FLAG ? read_flag(node->text) : read_quantity(node->text, key->type);
    if (!value)
        (void)yaml_refuse(error, node, "'%s' takes %s", node->key, wanted[key->type]);
    return value;
}

static json_t *read_texts(const YamlNode *node, const Key *key, GError **error) {
    g_auto(GStrv) texts = yaml_texts(node, error);
    for (guint i = 0; texts && texts[i]; i++)
        if (!obeys(node->children ? node->children->pdata[i] : node, texts[i], key->rule, error))
            return NULL;
    return texts ? json_from_arguments(texts) : NULL;
}

static json_t *read_value(const YamlNode *node, const Key *key, GError **error);

static json_t *read_named(const YamlNode *map, const Key *key, GError **error) {
    g_autoptr(json_t) object = json_object();
    FOR_EACH (const YamlNode, child, map->children) {
        json_t *value = obeys(child, child->key, key->rule, error)
                            ? read_value(child, key->inner, error)
                            : NULL;
        if (!value)
            return NULL;
        json_object_set_new(object, child->key, value);
    }
    return g_steal_pointer(&object);
}

static json_t *read_value(const YamlNode *node, const Key *key, GError **error) {
    if (key->type == KEY_TEXTS)
        return read_texts(node, key, error);
    if (key->type != KEY_GROUP && key->type != KEY_NAMED)
        return read_scalar(node, key, error);
    bool is_map = node->kind == YAML_MAP || text_is(node->text, "");
    if (is_map)
        return key->type == KEY_GROUP ? schema_read(node, key->inner, error)
                                      : read_named(node, key, error);
    if (key->type == KEY_GROUP && key->rule && node->text)
        return obeys(node, node->text, key->rule, error) ? json_string(node->text) : NULL;
    return yaml_refuse_null(error, node, "'%s' takes indented 'key: value' lines", node->key);
}

static const Key *find_key(const YamlNode *node, const Key *keys, GError **error) {
    g_autofree char *name = text_as_key(node->key);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Key *key = keys; key->name; key++) {
        if (text_is(key->name, name))
            return key;
        g_ptr_array_add(names, (char *)key->name);
    }
    g_autofree char *all = text_name_some(names, names->len);
    return yaml_refuse_null(error, node, "unknown key '%s'.%s The keys here are %s.", node->key,
                            text_suggestion(name, names), all);
}

static bool read_member(const YamlNode *map, const YamlNode *node, const Key *keys, json_t *object,
                        GError **error) {
    const Key *key = find_key(node, keys, error);
    if (key && json_object_get(object, key->name))
        return yaml_refuse(error, node, "'%s' is already set on line %d. Remove one of the two.",
                           node->key, schema_child(map, key->name)->line);
    json_t *value = key ? read_value(node, key, error) : NULL;
    return value && json_object_set_new(object, key->name, value) == 0;
}

json_t *schema_read(const YamlNode *map, const Key *keys, GError **error) {
    g_autoptr(json_t) object = json_object();
    FOR_EACH (const YamlNode, node, map->children)
        if (!read_member(map, node, keys, object, error))
            return NULL;
    for (const Key *key = keys; key->name; key++)
        if (key->required && !json_object_get(object, key->name))
            return yaml_refuse_null(error, map, "the key '%s' is missing here. Add it.", key->name);
    return g_steal_pointer(&object);
}
