#include "experiment/proof.h"

#include "base/codec.h"

static bool yields_to(const Plan *plan, guint config, guint other) {
    size_t own = config_demands(plan_config(plan, config));
    size_t others = config_demands(plan_config(plan, other));
    if (own != others)
        return own > others;
    return other == plan->baseline || (config != plan->baseline && other < config);
}

void proof_compare(const Plan *plan, Outcome *probes) {
    for (guint config = 0; config < plan->configs->len; config++)
        for (guint other = 0; other < plan->configs->len; other++) {
            if (probes[config].status != STATUS_OK || probes[other].status != STATUS_OK ||
                codec_equal(&settings_codec, plan_config(plan, config)->settings,
                            plan_config(plan, other)->settings) ||
                !yields_to(plan, config, other) ||
                !state_same(probes[config].state, probes[other].state))
                continue;
            probes[config].not_applied = true;
            outcome_fail(&probes[config], STATUS_SKIPPED,
                         g_strdup_printf("it asks for other settings than %s and reads back the "
                                         "same state; check its spelling, and with 'mitibench "
                                         "status' that there is something for it to change",
                                         plan_config(plan, other)->name));
        }
}
