#include "switch/groups.h"

#include "base/text.h"
#include "machine/exposure.h"
#include "machine/mechanism.h"
#include "machine/state.h"
#include "stats/design.h"

void groups_propose(json_t *groups, const json_t *state) {
    for (const Mechanism *each = mechanism_table; each < mechanism_table + mechanism_count;
         each++) {
        const char *parameters = mechanism_off_parameters(each);
        bool wanted = parameters && json_has_text(json_object_get(state, "mechanisms"), each->name);
        for (size_t i = 0; i < json_array_size(groups); i++)
            wanted &= !text_is(json_text_at(json_array_get(groups, i), "parameters"), parameters);
        if (wanted)
            json_array_append_new(
                groups, json_pack("{ss+ ss}", "name", "no-", each->name, "parameters", parameters));
    }
}

void group_note_effect(json_t *group, const json_t *before, const json_t *after) {
    json_object_set_new(group, "removes",
                        after ? state_extra_mechanisms(before, after) : json_array());
    json_object_set_new(group, "paths", exposure_paths(before, after));
}

static json_t *removed_by(const json_t *groups, size_t index) {
    return json_object_get(json_array_get(groups, index), "removes");
}

static bool depends_on(const json_t *groups, size_t dependant, size_t parent) {
    g_autoptr(json_t) own =
        json_texts_without(removed_by(groups, dependant), removed_by(groups, parent));
    return json_array_size(own) == 0 && json_array_size(removed_by(groups, dependant)) <
                                            json_array_size(removed_by(groups, parent));
}

static bool join_a_pair(json_t *groups) {
    for (size_t second = 0; second < json_array_size(groups); second++)
        for (size_t first = 0; first < second; first++) {
            if (!json_share_text(removed_by(groups, first), removed_by(groups, second)) ||
                depends_on(groups, first, second) || depends_on(groups, second, first))
                continue;
            json_t *kept = json_array_get(groups, first);
            json_t *other = json_array_get(groups, second);
            json_take_text(kept, "parameters",
                           g_strjoin(" ", json_text_at(kept, "parameters"),
                                     json_text_at(other, "parameters"), NULL));
            json_take_texts(removed_by(groups, first), json_incref(removed_by(groups, second)));
            json_take_texts(json_object_get(kept, "paths"),
                            json_incref(json_object_get(other, "paths")));
            return json_array_remove(groups, second) == 0;
        }
    return false;
}

void groups_couple(json_t *groups) {
    for (size_t i = json_array_size(groups); i-- > 0;)
        if (json_array_size(removed_by(groups, i)) == 0)
            json_array_remove(groups, i);
    while (join_a_pair(groups))
        continue;
}

static bool is_free_to_go(const json_t *groups, GroupSet gone, unsigned group) {
    for (unsigned other = 0; other < json_array_size(groups); other++)
        if (!(gone >> other & 1) && depends_on(groups, other, group))
            return false;
    return !(gone >> group & 1);
}

void groups_order(const json_t *groups, guint64 seed, int round, unsigned *order) {
    unsigned count = (unsigned)json_array_size(groups);
    unsigned drawn[MAX_CONFIGS];
    design_order(seed, 1, (uint64_t)round, drawn, count);
    GroupSet gone = 0;
    for (unsigned place = 0; place < count; place++) {
        unsigned next = 0;
        while (!is_free_to_go(groups, gone, drawn[next]))
            next++;
        order[place] = drawn[next];
        gone |= 1U << drawn[next];
    }
}

void groups_configure(const json_t *groups, GroupSet off, const Config *base, Config *config) {
    GString *name = g_string_new("");
    json_t *settings = json_deep_copy(base->settings);
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        if (!(off >> i & 1))
            continue;
        text_append_item(name, " ", "%s", json_text_at(group, "name"));
        json_array_append(json_member(settings, "cmdline", json_array),
                          json_object_get(group, "parameters"));
        json_array_append(json_member(settings, "without", json_array),
                          json_object_get(group, "parameters"));
    }
    g_free(config->name);
    json_decref(config->settings);
    *config = (Config){g_string_free(name, false), settings};
}
