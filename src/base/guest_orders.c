#include "base/guest_orders.h"

#define OWNER ResourceLimit
const Codec resource_limit_codec = CODEC(FIELD(resource), FIELD(soft), FIELD(hard));
#undef OWNER

#define OWNER GuestOrders
const Codec guest_orders_codec =
    CODEC(FIELD(user), FIELD(group), FIELD(groups), FIELD(limits, .inner = &resource_limit_codec),
          FIELD(umask), FIELD(environment), FIELD(host), FIELD(share), FIELD(counts));
