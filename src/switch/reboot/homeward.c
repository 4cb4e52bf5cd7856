#include "switch/reboot/homeward.h"

#include "base/error.h"
#include "base/process.h"
#include "base/system.h"
#include "base/text.h"
#include "switch/cmdline.h"
#include "switch/reboot/alarm.h"
#include "switch/reboot/changes.h"
#include "switch/reboot/journey.h"

#include <unistd.h>

// One for an entry that could not be disarmed, one for the default, one for a typed line.
enum { MOST_REBOOTS_HOME = 3 };

static bool is_home(const json_t *journey) {
    g_autofree char *cmdline = cmdline_current();
    return text_is(cmdline, json_text_at(journey, "cmdline")) &&
           text_is(system_release(), json_text_at(journey, "release"));
}

static bool is_on_our_entry(void) {
    g_autofree char *cmdline = cmdline_current();
    return text_has(cmdline, JOURNEY_TOKEN "=");
}

static bool remove_all(GError **error) {
    g_autoptr(json_t) unit = journey_unit_changes();
    if (!changes_undo(unit, error))
        return false;
    unlink(JOURNEY_FILE);
    rmdir(JOURNEY_FOLDER);
    sync();
    program_run(ARGUMENTS("systemctl", "daemon-reload"), NULL, NULL);
    return true;
}

// With --force, services are killed instead of stopped, but file systems are still unmounted.
static bool reboot_plainly(bool *rebooting, GError **error) {
    *rebooting = journey_ask_systemd("reboot", NULL, NULL) ||
                 journey_ask_systemd("reboot", "--force", error);
    return *rebooting;
}

// Returns how many earlier boots set out for home.
static size_t note_homeward(json_t *journey) {
    g_autofree char *boot = journey_boot_id();
    json_t *departures = json_member(journey, "homeward", json_array);
    json_add_text_once(departures, boot);
    return json_array_size(departures) - 1;
}

// The default entry is not how the machine began, as after a line typed into the boot loader.
static bool repeat_first_line(json_t *journey, bool *rebooting, GError **error) {
    g_autofree char *boot = journey_boot_id();
    const char *line = json_text_at(journey, "cmdline");
    bool was_tried = !text_is(text_or(json_text_at(journey, "repeated"), boot), boot);
    json_put_text(journey, "repeated", boot);
    g_autoptr(Kernel) kernel =
        was_tried ? NULL : kernel_find(json_text_at(journey, "release"), "/", NULL);
    *rebooting = kernel && journey_arm(journey, kernel, line, NULL) && journey_depart(NULL);
    return *rebooting ||
           (changes_undo(json_object_get(journey, "armed"), error) && remove_all(error) &&
            fail(error, "it is on its default entry, but began with '%s'", line));
}

static bool go_home(bool *rebooting, GError **error) {
    g_autoptr(json_t) journey = journey_load();
    if (!journey && !is_on_our_entry())
        return remove_all(error);
    if (!journey) {
        remove_all(NULL);
        return reboot_plainly(rebooting, error);
    }
    // Nothing that fails here may keep the machine unprotected. What is left armed is booted at
    // most once, and the unit stays to lead on from there.
    g_autoptr(GError) cause = NULL;
    if (changes_undo(json_object_get(journey, "armed"), &cause))
        json_object_del(journey, "armed");
    size_t tries = note_homeward(journey);
    if (!cause && is_home(journey))
        return remove_all(error);
    bool noted = journey_save(journey, NULL);
    if (cause && (is_home(journey) || !is_on_our_entry()))
        return fail(error, "%s. The next boot may be one of the benchmark's", cause->message);
    if (tries > 0 && !is_on_our_entry())
        return repeat_first_line(journey, rebooting, error);
    if (tries >= MOST_REBOOTS_HOME)
        return fail(error, "the one-shot entry sticks, so choose the usual one in the boot menu");
    // Else the next boot would take the run up again.
    if (!noted && !cause)
        remove_all(NULL);
    return reboot_plainly(rebooting, error);
}

bool homeward_go(bool *rebooting, GError **error) {
    g_autoptr(GError) cause = NULL;
    *rebooting = false;
    if (go_home(rebooting, &cause))
        return true;
    g_autofree char *message =
        is_on_our_entry()
            ? g_strdup_printf(ALARM_UNPROTECTED " (%s)", cause->message)
            : g_strdup_printf("a run by reboots could not put all back as it was: %s. "
                              "'mitibench abort' removes what is left, once that is mended.",
                              cause->message);
    alarm_raise(message);
    return fail(error, "%s", message);
}

bool homeward_abort(bool *rebooting, GError **error) {
    if (!g_file_test(JOURNEY_FILE, G_FILE_TEST_EXISTS) && !is_on_our_entry())
        return refuse(error, "no run by reboots is under way");
    if (geteuid() != 0)
        return refuse(error, "only root can end a run by reboots. Run it with sudo.");
    // First, since stopping the unit can reboot the machine under us.
    g_autoptr(json_t) journey = journey_load();
    if (journey) {
        note_homeward(journey);
        journey_save(journey, NULL);
    }
    program_run(ARGUMENTS("systemctl", "stop", JOURNEY_UNIT), NULL, NULL);
    return homeward_go(rebooting, error);
}
