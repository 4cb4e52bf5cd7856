#include "trial/settings.h"

#define OWNER Settings
const Codec settings_codec =
    CODEC(FIELD(preset), FIELD(kernel), FIELD(cmdline), FIELD(env), FIELD(cflags), FIELD(pref),
          FIELD(smt), FIELD(ssbd), FIELD(stibp), FIELD(hardened), FIELD(without), FIELD(drops),
          FIELD(keeps), FIELD(position));
