// The ids of imported tests. docs/formats.md gives the rule.
#pragma once

// Lower-case letters and digits, with one hyphen for each stretch of anything else.
char *slug_of(const char *text);
// "title/description", or the title's slug alone.
char *slug_of_test(const char *title, const char *description);
