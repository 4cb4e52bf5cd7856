// The kernel crossings that mitigations are paid on.
#pragma once

typedef enum { EVENT_CALL, EVENT_SWITCH, EVENT_FAULT, EVENT_INTERRUPT, EVENT_KINDS } Event;

// In seconds, or as a fraction. What is unknown is NaN.
typedef struct {
    double low, likely, high;
} Range;
