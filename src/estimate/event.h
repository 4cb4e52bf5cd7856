// The kernel crossings that mitigations are paid on.
#pragma once

typedef enum { EVENT_CALL, EVENT_SWITCH, EVENT_FAULT, EVENT_INTERRUPT, EVENT_KINDS } Event;

typedef struct {
    const char *key; // in JSON
    const char *words;
} EventName;

extern const EventName event_names[EVENT_KINDS];

// In seconds, or as a fraction. What is unknown is NaN.
typedef struct {
    double low, likely, high;
} Range;
