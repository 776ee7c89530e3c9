// This plan has no pauses, so nothing touches the JVM's code.
#include "agents/pause/pause.h"
#include "agents/standalone/pause_sites.h"

#include <stddef.h>

const char *pause_sites_fill(channel *shared) {
    (void)shared;
    return NULL;
}

void pause_init(pause_table *table, const void *in_libjvm) {
    (void)table, (void)in_libjvm;
}

const char *pause_arm(void) {
    return NULL;
}

void pause_disarm(void) {
}

void pause_set_controller(bool is_controller) {
    (void)is_controller;
}

void pause_set_worker(void) {
}

bool pause_holds_target(void) {
    return false;
}

void pause_operation_begins(void) {
}

void pause_operation_ends(void) {
}
