// How much CPU time went to anything other than this process and its descendants.
#pragma once

// Seconds since boot, with time stolen by a hypervisor. Only differences mean anything.
double load_foreign_seconds(void);
