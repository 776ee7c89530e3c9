#include "agents/controller/cleanup.h"

static _Atomic(cleanup_function *) pending_cleanups[OP_COUNT];

void cleanup_add(cleanup_function *undo) {
    for (unsigned i = 0; i < OP_COUNT; i++) {
        cleanup_function *found = NULL;
        if (atomic_compare_exchange_strong(&pending_cleanups[i], &found, undo) || found == undo) {
            return;
        }
    }
}

void cleanup_run(actor *coordinator) {
    for (unsigned i = 0; i < OP_COUNT && pending_cleanups[i] != NULL; i++) {
        atomic_exchange(&pending_cleanups[i], NULL)(coordinator);
    }
}
