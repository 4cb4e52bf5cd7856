// Carrying out an order, from the two places that one can come from.
#pragma once

#include "base/base.h"

// Takes it on standard input, and answers on standard output.
bool orders_serve_controller(GError **error);
// Takes STEM.job, and goes on with the journal STEM.jsonl.
bool orders_serve_journal(const char *stem, GError **error);
