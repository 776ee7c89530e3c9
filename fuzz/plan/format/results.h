// The codes that a call may return. No precedence among errors is specified, so every code whose
// condition may hold is accepted.
#pragma once

// A set of results.
enum {
    OK = 1 << 0,
    IS_SUSPENDED = 1 << 1,
    NOT_SUSPENDED = 1 << 2,
    NOT_ALIVE = 1 << 3,
    NO_FRAMES = 1 << 4,
    OPAQUE = 1 << 5,
    BAD_SLOT = 1 << 6, // or a type that does not fit
    DUPLICATE = 1 << 7,
    TYPESTATE = 1 << 8,
    UNSUPPORTED = 1 << 9,
    INTERRUPTED = 1 << 10,
    UNIVERSAL = 1 << 11, // any function may give it, so it proves nothing
    NOT_FOUND = 1 << 12,
    UNAVAILABLE = 1 << 13,
    BAD_FRAME = NO_FRAMES | OPAQUE,
    REFUSED_FRAME = NOT_SUSPENDED | BAD_FRAME,
};

// What the trace proves about a call's thread for the whole length of the call.
typedef enum {
    SITUATION_RUNNING,
    SITUATION_SUSPENDED,
    SITUATION_CURRENT,
    SITUATION_NOT_ALIVE,
    SITUATION_UNKNOWN,
} situation;

// A set for each situation that is known.
// clang-format off
#define IN_ANY_STATE(set) {set, set, set, set}
#define ON_A_FRAME(also) \
    {REFUSED_FRAME | (also), OK | BAD_FRAME | (also), OK | BAD_FRAME | (also), NOT_ALIVE | REFUSED_FRAME | (also)}
// Whether the thread must be suspended has changed between releases.
#define OF_A_LOCAL \
    {OK | REFUSED_FRAME | BAD_SLOT, OK | BAD_FRAME | BAD_SLOT, OK | BAD_FRAME | BAD_SLOT, NOT_ALIVE | REFUSED_FRAME | BAD_SLOT}
// clang-format on
