#include "result/progress.h"

#include "switch/groups.h"

#define OWNER ConfigHistory
const Codec config_history_codec = CODEC(FIELD(state, .inner = &state_codec), FIELD(dropped),
                                         KEYED("strikes", failures, .whole = true));
#undef OWNER

// Results hold these keys side by side.
#define OWNER Progress
const Codec progress_codec = CODEC(
    KEYED("stage", cursor.stage), KEYED("groups", cursor.groups, .inner = &mechanism_group_codec),
    KEYED("probed", cursor.probed), KEYED("dropped", cursor.dropped),
    KEYED("proved", cursor.boots.proved), KEYED("visits", cursor.boots.visits),
    KEYED("visits_planned", cursor.boots.visits_planned),
    KEYED("configs", cursor.boots.configs, .inner = &config_history_codec),
    KEYED("rounds", cursor.boots.rounds.rounds), KEYED("step", cursor.boots.rounds.step),
    KEYED("workload", cursor.boots.rounds.workload), KEYED("capped", cursor.boots.rounds.capped),
    KEYED("rounds_begun", cursor.boots.rounds.begun),
    KEYED("rounds_began_at", cursor.boots.rounds.began_at),
    KEYED("inside", cursor.boots.rounds.inside), FIELD(spent), FIELD(measured), FIELD(fell_short),
    FIELD(finished), FIELD(origin), FIELD(units), FIELD(contexts), FIELD(problem),
    KEYED("folded", imported));

bool progress_fell_short(const Progress *progress) {
    return progress->fell_short || !progress->measured;
}
