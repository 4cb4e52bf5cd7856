#include "switch/reboot/journey.h"

#include "base/error.h"
#include "base/files.h"
#include "base/process.h"
#include "base/system.h"
#include "base/text.h"
#include "switch/cmdline.h"
#include "switch/reboot/alarm.h"
#include "switch/reboot/changes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    // SELinux needs the shell, to start a program in a home folder. The last step needs no
    // mitibench: it brings the machine back when that has crashed or gone. A workload that runs out
    // of memory must be a failed trial, not the end of the unit.
    g_autofree char *unit = g_strdup_printf(
        "[Unit]\nDescription=mitibench: measuring mitigations across reboots\n"
        "After=multi-user.target\n[Service]\n"
        "ExecStart=/bin/sh -c 'exec \"$$0\" resume --after-boot' \"%s\"\n"
        "ExecStopPost=/bin/sh -c 'test \"$$SERVICE_RESULT\" = success || "
        "! grep -q " JOURNEY_TOKEN "= /proc/cmdline || "
        "test \"$$(systemctl is-system-running)\" = stopping || systemctl reboot || "
        "systemctl reboot --force || "
        "{ mkdir -p " ALARM_FOLDER "; echo \"$$0\" | tee " ALARM_FILE " /dev/kmsg | wall; }' "
        "\"mitibench: " ALARM_UNPROTECTED "\"\n"
        "OOMPolicy=continue\nKillMode=mixed\nTasksMax=infinity\n",
        program->str);
    json_t *changes = json_array();
    changes_write(changes, UNIT_FOLDER "/" JOURNEY_UNIT, unit);
    changes_link(changes, UNIT_FOLDER "/multi-user.target.wants/" JOURNEY_UNIT,
                 UNIT_FOLDER "/" JOURNEY_UNIT);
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

// Where systemd gives no answer, only the signal that a shutdown brings tells it from a fault.
bool journey_is_shutting_down(void) {
    g_autofree char *state = NULL;
    if (program_run(ARGUMENTS("systemctl", "show", "--value", "-p", "SystemState"), &state, NULL))
        return text_has(state, "stopping");
    pause_until(seconds_now() + SETTLING_SECONDS);
    return !interrupt_check(NULL);
}

bool journey_ask_systemd(const char *verb, const char *option, GError **error) {
    g_autoptr(GError) cause = NULL;
    // The shutdown can end systemctl before it has answered.
    if (program_run(ARGUMENTS("systemctl", verb, option), NULL, &cause) ||
        journey_is_shutting_down())
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

bool journey_depart(GError **error) {
    g_autoptr(json_t) journey = journey_load();
    if (!json_object_get(journey, "armed"))
        return fail(error, "%s no longer says which boot comes next", JOURNEY_FILE);
    return journey_ask_systemd(loader_choose(json_text_at(journey, "loader"))->verb, NULL, error);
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
    *result = NULL;
    if (!journey || json_object_get(journey, "homeward"))
        return true;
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
