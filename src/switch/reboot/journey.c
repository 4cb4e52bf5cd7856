#include "switch/reboot/journey.h"

#include "base/files.h"
#include "base/process.h"
#include "base/system.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/sysroot.h"
#include "switch/cmdline.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNIT "mitibench-reboot.service"
#define UNIT_FOLDER "/etc/systemd/system"

// Services go on starting for a moment after systemd calls the boot finished.
enum { SETTLING_SECONDS = 5 };

json_t *journey_load(void) {
    return json_load_file(JOURNEY_FILE, 0, NULL);
}

// For root alone: it holds the environment.
bool journey_save(const json_t *journey, GError **error) {
    g_autofree char *text = json_to_line(journey);
    g_mkdir_with_parents(JOURNEY_FOLDER, 0755);
    return file_write_durably(JOURNEY_FILE, text, strlen(text), 0600, error);
}

char *journey_boot_id(void) {
    g_autoptr(Sysroot) sysroot = sysroot_live();
    return g_strdup(sysroot_read(sysroot, "/proc/sys/kernel/random/boot_id"));
}

bool journey_is_possible_for_root(GError **error) {
    if (!g_file_test("/run/systemd/system", G_FILE_TEST_IS_DIR))
        return refuse(
            error,
            "--on reboot needs systemd, which goes on with the run after each boot. Reboot by "
            "hand, and run each config into one file with --on host. 'mitibench estimate quick' "
            "needs no boot.");
    if (program_run(ARGUMENTS("systemd-detect-virt", "--quiet", "--container"), NULL, NULL))
        return refuse(error, "this is a container, which has no kernel of its own to boot. Run "
                             "mitibench on its host.");
    return true;
}

bool journey_is_possible(GError **error) {
    return journey_is_possible_for_root(error) &&
           (geteuid() == 0 || refuse(error, "--on reboot needs root. Run it with sudo."));
}

json_t *journey_unit_changes(void) {
    g_autofree char *self = path_of_self();
    g_autofree char *escaped = g_strescape(self, NULL);
    g_autoptr(GString) program = g_string_new(escaped);
    g_string_replace(program, "%", "%%", 0);
    g_string_replace(program, "$", "$$", 0);
    // The shell reboots a machine that would be left unprotected because mitibench has gone.
    // SELinux also needs it, to start a program in a home folder. A workload that runs out of
    // memory must be a failed trial, not the end of the unit.
    g_autofree char *unit = g_strdup_printf(
        "[Unit]\nDescription=mitibench: measuring mitigations across reboots\n"
        "After=multi-user.target\n[Service]\n"
        "ExecStart=/bin/sh -c 'test -x \"$$0\" && exec \"$$0\" resume --after-boot; "
        "grep -q " JOURNEY_TOKEN "= /proc/cmdline && systemctl reboot' \"%s\"\n"
        "Restart=on-abnormal\nOOMPolicy=continue\nKillMode=mixed\nTasksMax=infinity\n",
        program->str);
    json_t *changes = json_array();
    changes_write(changes, UNIT_FOLDER "/" UNIT, unit);
    changes_link(changes, UNIT_FOLDER "/multi-user.target.wants/" UNIT, UNIT_FOLDER "/" UNIT);
    return changes;
}

bool journey_begin(const char *result, const Loader *loader, int boots, GError **error) {
    g_autofree char *path = g_canonicalize_filename(result, NULL);
    g_autofree char *cmdline = cmdline_current();
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(json_t) journey =
        json_pack("{so ss so ss ss si}", "result", json_from_bytes(path), "loader", loader->name,
                  "environment", json_from_arguments(environment), "cmdline", cmdline, "release",
                  system_release(), "boots_left", boots);
    g_autoptr(json_t) unit = journey_unit_changes();
    return journey_save(journey, error) && changes_apply(unit, error);
}

static bool disarm(json_t *journey, GError **error) {
    if (!changes_undo(json_object_get(journey, "armed"), error))
        return false;
    json_object_del(journey, "armed");
    return journey_save(journey, error);
}

bool journey_arm(json_t *journey, const Kernel *kernel, const char *cmdline, GError **error) {
    g_autoptr(json_t) changes = json_array();
    if (!disarm(journey, error) ||
        !loader_choose(json_text_at(journey, "loader"))->plan(kernel, cmdline, changes, error) ||
        !changes_remember(changes, error))
        return false;
    json_object_set(journey, "armed", changes);
    json_take_text(journey, "left", journey_boot_id());
    json_object_set_new(journey, "departed", json_real((double)g_get_real_time() / G_USEC_PER_SEC));
    return journey_save(journey, error) && changes_apply(changes, error);
}

bool journey_is_shutting_down(void) {
    g_autofree char *state = NULL;
    program_run(ARGUMENTS("systemctl", "show", "--value", "-p", "SystemState"), &state, NULL);
    return !state || text_has(state, "stopping");
}

bool journey_depart(GError **error) {
    g_autoptr(json_t) journey = journey_load();
    const char *verb = json_object_get(journey, "armed")
                           ? loader_choose(json_text_at(journey, "loader"))->verb
                           : "reboot";
    g_autoptr(GError) cause = NULL;
    // The shutdown can end systemctl before it has answered.
    if (program_run(ARGUMENTS("systemctl", verb), NULL, &cause) || journey_is_shutting_down())
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static bool is_home(const json_t *journey) {
    g_autofree char *cmdline = cmdline_current();
    return text_is(cmdline, json_text_at(journey, "cmdline")) &&
           text_is(system_release(), json_text_at(journey, "release"));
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

// First a plain reboot. If the default entry is not how the machine began, as after a line typed
// into the boot loader, one more boot repeats that line.
bool journey_go_home(bool *rebooting, GError **error) {
    g_autoptr(json_t) journey = journey_load();
    *rebooting = false;
    if (!journey)
        return remove_all(error);
    // A full disk must not keep the machine unprotected, so what cannot be saved is passed over.
    bool disarmed = changes_undo(json_object_get(journey, "armed"), error);
    json_object_del(journey, "armed");
    g_autofree char *boot = journey_boot_id();
    json_t *departures = json_member(journey, "homeward", json_array);
    json_add_text_once(departures, boot);
    size_t tries = json_array_size(departures) - 1;
    if (!disarmed)
        return false;
    if (is_home(journey))
        return remove_all(error);
    if (tries >= 2)
        return remove_all(error) && fail(error, "it no longer boots with '%s' as it did",
                                         json_text_at(journey, "cmdline"));
    g_autoptr(Kernel) kernel =
        tries == 1 ? kernel_find(json_text_at(journey, "release"), "/", NULL) : NULL;
    bool noted = kernel ? journey_arm(journey, kernel, json_text_at(journey, "cmdline"), NULL)
                        : journey_save(journey, NULL);
    if (!noted && (!changes_undo(json_object_get(journey, "armed"), error) || !remove_all(error)))
        return false;
    *rebooting = true;
    return journey_depart(error);
}

bool journey_abort(bool *rebooting, GError **error) {
    if (!g_file_test(JOURNEY_FILE, G_FILE_TEST_EXISTS))
        return refuse(error, "no run by reboots is under way");
    if (geteuid() != 0)
        return refuse(error, "only root can end a run by reboots. Run it with sudo.");
    program_run(ARGUMENTS("systemctl", "stop", UNIT), NULL, NULL);
    return journey_go_home(rebooting, error);
}

static void restore_environment(const json_t *journey) {
    g_auto(GStrv) variables = json_to_arguments(json_object_get(journey, "environment"));
    clearenv();
    for (GStrv variable = variables; *variable; variable++) {
        g_auto(GStrv) parts = g_strsplit(*variable, "=", 2);
        if (parts[0] && parts[1])
            g_setenv(parts[0], parts[1], true);
    }
}

bool journey_arrive(char **result, double *downtime, GError **error) {
    g_autoptr(json_t) journey = journey_load();
    bool rebooting = false;
    *result = NULL;
    if (!journey || json_object_get(journey, "homeward"))
        return journey_go_home(&rebooting, error);
    json_int_t left = json_integer_at(journey, "boots_left");
    json_object_set_new(journey, "boots_left", json_integer(left - 1));
    if (!disarm(journey, error))
        return false;
    if (left <= 0)
        return fail(error, "the machine has booted far more often than was planned");

    // A unit that never finishes starting must not hold the run up for ever.
    program_run(ARGUMENTS("timeout", "300", "systemctl", "is-system-running", "--wait"), NULL,
                NULL);
    pause_until(seconds_now() + SETTLING_SECONDS);
    restore_environment(journey);
    *downtime = (double)g_get_real_time() / G_USEC_PER_SEC - json_number_at(journey, "departed");
    *result = json_to_bytes(json_object_get(journey, "result"));
    return interrupt_check(error);
}
