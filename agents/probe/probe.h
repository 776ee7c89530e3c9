// An agent that only reports the calls of its entry points. Its options are "RESULT[,OBSERVER]":
// what its start-up function returns, and the address of a probe_observer in hexadecimal.
#pragma once

enum {
    PROBE_FAILURE = 7,
};

typedef enum {
    PROBE_ATTACHED,
    PROBE_UNLOADED,
} probe_call;

typedef void probe_observer(probe_call call, bool static_entry);
