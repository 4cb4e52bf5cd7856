#include "profile/metrics.h"

#include "profile/xml.h"
#include "result/slug.h"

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

void metrics_add(Workload *workload, const Profile *profile, const char *chosen, const char *all,
                 const char *description) {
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
