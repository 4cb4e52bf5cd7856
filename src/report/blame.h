// A cost's split by mechanism, in words and as JSON.
#pragma once

#include "report/shares.h"

// The answer: what weighs most, and what the configs that keep some paths regain.
void blame_add_answer(const Analysis *analysis, GPtrArray *paragraphs);

// How to switch a part off, and what that gives up.
char *blame_decision(const Part *part);
// "61%"
Label share_label(double share);
// "55 to 67%; regains 12.1% of the time (11.0 to 13.2%)"
char *blame_share_note(const Share *share);

// Of a test, or with NULL of all workloads together.
json_t *blame_shares_to_json(const Attribution *attribution, const Test *test);
json_t *blame_part_to_json(const Part *part);
