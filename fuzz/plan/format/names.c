#include "fuzz/plan/format/names.h"

#include <stddef.h>

#define AS_NAME(ID, name, ...) #name,
#define AS_TEXT(ID, text, ...) text,

const char *const operation_names[] = {OPERATIONS(AS_NAME) NULL};
const char *const event_names[] = {EVENTS(AS_NAME) NULL};
const char *const behaviour_names[] = {BEHAVIOURS(AS_NAME) NULL};
const char *const capability_names[] = {CAPABILITIES(AS_NAME) NULL};
const char *const circumstance_names[] = {CIRCUMSTANCES(AS_TEXT) NULL};
const char *const flag_names[] = {JVM_FLAGS(AS_TEXT) NULL};
const char *const thread_names[] = {"w0", "w1", "w2", "w3", "w4",   "w5",  "w6", "w7",
                                    "c0", "c1", "c2", "c3", "self", "all", NULL};
const char *const kind_names[] = {"platform", "virtual", NULL};
const char *const beginning_names[] = {"running", "parked", "unstarted", "reserved", NULL};
const char *const role_names[] = {"any", "controller", "target", "worker", NULL};
const char *const mode_names[] = {"interpreter", "c1", "c2", "tiered", NULL};
const char *const collector_names[] = {"serial", "parallel", "g1", "z", "shenandoah", NULL};
const char *const load_names[] = {"start", "late", "failing", NULL};
const char *const given_names[] = {"--agent", "--jvm-arg", NULL};
