#include "result/context.h"

Context run_context(const Run *run) {
    const State *state = run_state(run);
    return (Context){run->system, text_or(state->kernel, map_get(run->facts->software, "Kernel")),
                     state->kernel_build, state->microcode};
}

bool context_same(Context left, Context right) {
    return text_is(left.system, right.system) && text_is(left.kernel, right.kernel) &&
           text_is(left.kernel_build, right.kernel_build) &&
           text_is(left.microcode, right.microcode);
}
