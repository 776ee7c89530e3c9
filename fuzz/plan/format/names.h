// The names that a plan's text gives to the values of its enums. Each list ends with NULL.
#pragma once

#include "fuzz/plan/format/plan.h"

extern const char *const operation_names[];
extern const char *const event_names[];
extern const char *const behaviour_names[];
extern const char *const capability_names[];
extern const char *const circumstance_names[];
extern const char *const flag_names[];
extern const char *const thread_names[];
extern const char *const kind_names[]; // by plan_worker.is_virtual
extern const char *const beginning_names[];
extern const char *const role_names[];
extern const char *const mode_names[];
extern const char *const collector_names[];
extern const char *const load_names[];
extern const char *const given_names[];
