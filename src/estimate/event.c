#include "estimate/event.h"

const EventName event_names[EVENT_KINDS] = {
    [EVENT_CALL] = {"system_calls", "system calls"},
    [EVENT_SWITCH] = {"context_switches", "context switches"},
    [EVENT_FAULT] = {"page_faults", "page faults"},
    [EVENT_INTERRUPT] = {"interrupts", "interrupts"},
};
