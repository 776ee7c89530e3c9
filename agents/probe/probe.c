#include "agents/probe/probe.h"

#include <inttypes.h>
#include <jvmti.h>
#include <stdlib.h>

static probe_observer *observer;

static void tell(probe_call call, bool static_entry) {
    if (observer != NULL) {
        observer(call, static_entry);
    }
}

static jint start(const char *options, bool static_entry) {
    char *rest = NULL;
    jint result = (jint)strtol(options, &rest, 10);
    if (*rest == ',') {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the address can only travel as text.
        observer = (probe_observer *)strtoumax(rest + 1, NULL, 16);
    }
    tell(PROBE_ATTACHED, static_entry);
    return result;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *, char *options, void *) {
    return start(options, false);
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *, char *options, void *) {
    return start(options, false);
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *) {
    tell(PROBE_UNLOADED, false);
}

// The entry points of the statically linked agent `jvmtifuzzprobe`.
JNIEXPORT jint JNICALL Agent_OnAttach_jvmtifuzzprobe(JavaVM *, char *options, void *) {
    return start(options, true);
}

JNIEXPORT void JNICALL Agent_OnUnload_jvmtifuzzprobe(JavaVM *) {
    tell(PROBE_UNLOADED, true);
}
