#include "outpost/travel.h"

#include "base/error.h"
#include "base/process.h"
#include "switch/reboot/homeward.h"
#include "switch/reboot/journey.h"

#include <signal.h>
#include <unistd.h>

enum { SECONDS_WITHOUT_CONTROLLER = 300 };

static bool is_own(const json_t *journey, const Order *order) {
    g_autofree char *owner = g_strconcat("/", order->id, NULL);
    return text_is(json_text_at(journey, "result"), owner);
}

bool travel_is_under_way(const Order *order) {
    g_autofree char *boot = journey_boot_id();
    g_autoptr(json_t) journey = journey_load();
    if (text_is(order->left, boot))
        return true;
    return is_own(journey, order) &&
           (json_object_get(journey, "homeward") ||
            (json_object_get(journey, "left") && !text_is(json_text_at(journey, "arrived"), boot)));
}

bool travel_claim(const Order *order, GError **error) {
    g_autoptr(json_t) journey = journey_load();
    if (!journey)
        return true;
    if (!is_own(journey, order))
        return refuse(error, "another run by reboots is under way on it");
    json_object_set_new(journey, "driver", json_integer(getpid()));
    return journey_save(journey, error);
}

static bool arrive(GError **error) {
    g_autofree char *owner = NULL;
    double downtime = 0;
    if (!journey_arrive(&owner, &downtime, error) || !owner)
        return false;
    g_autoptr(json_t) journey = journey_load();
    json_take_text(journey, "arrived", journey_boot_id());
    json_object_del(journey, "driver");
    return journey_save(journey, error);
}

bool travel_keep_watch(GError **error) {
    bool watching = arrive(error);
    for (double heard = seconds_now();
         watching && seconds_now() - heard < SECONDS_WITHOUT_CONTROLLER;) {
        pause_until(seconds_now() + 30);
        g_autoptr(json_t) journey = journey_load();
        pid_t driver = (pid_t)json_integer_at(journey, "driver");
        heard = driver > 0 && kill(driver, 0) == 0 ? seconds_now() : heard;
        watching = journey && interrupt_check(NULL);
    }
    bool rebooting = false;
    return journey_is_shutting_down() || homeward_go(&rebooting, *error ? NULL : error);
}
