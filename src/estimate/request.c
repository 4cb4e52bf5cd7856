#include "estimate/request.h"

static const char *const kind_names[] = {"command", "built-ins", "processes", "service",
                                         "cgroup",  "machine",   NULL};

// clang-format off
const Codec estimate_request_codec = {sizeof(EstimateRequest), (const CodecField[]){
    {.key = "kind", CODEC_CHOICE, offsetof(EstimateRequest, kind), kind_names},
    {.key = "words", CODEC_TEXTS, offsetof(EstimateRequest, words)},
    {.key = "test", CODEC_TEXT, offsetof(EstimateRequest, test)},
    {.key = "system", CODEC_TEXT, offsetof(EstimateRequest, system)},
    {.key = "seconds", CODEC_NUMBER, offsetof(EstimateRequest, seconds)},
    {.key = "count_calls", CODEC_FLAG, offsetof(EstimateRequest, count_calls)},
    {0}}};
// clang-format on

EstimateRequest *estimate_request_new(SubjectKind kind) {
    EstimateRequest *request = codec_new(&estimate_request_codec);
    request->kind = kind;
    return request;
}

void estimate_request_free(EstimateRequest *request) {
    codec_free(&estimate_request_codec, request);
}
