// Telling everyone on a machine that a run by reboots could not put it back.
#pragma once

// Shown at each login, until the next boot.
#define ALARM_FOLDER "/run/motd.d"
#define ALARM_FILE ALARM_FOLDER "/mitibench"
#define ALARM_UNPROTECTED                                                                          \
    "this machine is still booted for a benchmark, and its CPU mitigations may be OFF. "           \
    "Reboot it now: its default boot entry was never changed."

// To the kernel's log and console, every terminal, and the next login.
void alarm_raise(const char *message);
