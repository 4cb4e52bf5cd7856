#include "switch/reboot/alarm.h"

#include "base/files.h"
#include "base/process.h"

void alarm_raise(const char *message) {
    g_autofree char *line = g_strdup_printf("mitibench: %s\n", message);
    g_autofree char *critical = g_strdup_printf("<2>%.900s", line);
    file_write_setting("/dev/kmsg", critical);
    g_mkdir_with_parents(ALARM_FOLDER, 0755);
    g_file_set_contents(ALARM_FILE, line, -1, NULL);
    program_run(ARGUMENTS("wall", line), NULL, NULL);
}
