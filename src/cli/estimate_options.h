// The options of `estimate`, read once into types.
#pragma once

#include "cli/options.h"
#include "estimate/request.h"

typedef enum { PRINT_TEXT, PRINT_JSON, PRINT_PROMETHEUS } Printing;

typedef struct {
    EstimateRequest *request;
    GStrv hosts;
    char *calibration, *counts, *output; // files; each may be NULL
    Printing printing;
} EstimateOptions;

extern const OptionGroup estimate_option_groups[];

bool estimate_options_read(json_t *given, EstimateOptions *options, GError **error);
void estimate_options_clear(EstimateOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EstimateOptions, estimate_options_clear)
