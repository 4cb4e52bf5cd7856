// What people mean by the names that they give their configs.
#pragma once

#include <stdbool.h>

// From the name that says most surely that the mitigations are off.
typedef enum {
    NAME_SAYS_OFF,
    NAME_SAYS_PART_IS_OFF,
    NAME_HAS_OFF,
    NAME_SAYS_BASELINE,
    NAME_SAYS_NOTHING,
    NAME_SAYS_ON,
    NAME_SAYS_NO_SMT, // which mitigates further
    NAME_SENSES
} NameSense;

NameSense config_name_sense(const char *name);
// Whether the whole text is a name such as "off", "mitigations=auto" or "unpatched".
bool config_name_is_label(const char *text);
