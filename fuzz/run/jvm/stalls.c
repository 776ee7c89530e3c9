#include "fuzz/run/jvm/stalls.h"

#include <glib.h>

typedef enum {
    PLACE_NEW,
    PLACE_AWAITED,
    PLACE_PASSED,
    PLACE_LASTED,
} place_history;

struct stalls {
    GMutex lock;
    GHashTable *places;
};

stalls *stalls_new(void) {
    stalls *self = g_new(stalls, 1);
    g_mutex_init(&self->lock);
    self->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return self;
}

void stalls_free(stalls *self) {
    g_hash_table_unref(self->places);
    g_mutex_clear(&self->lock);
    g_free(self);
}

static void remember(stalls *self, const char *place, place_history history) {
    g_hash_table_insert(self->places, g_strdup(place), GINT_TO_POINTER(history));
}

stall_advice stalls_advise(stalls *self, const char *place, bool again) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    place_history history = GPOINTER_TO_INT(g_hash_table_lookup(self->places, place));
    if (history == PLACE_NEW || (history == PLACE_PASSED && again)) {
        remember(self, place, PLACE_AWAITED);
        return STALL_WAIT;
    }
    return history == PLACE_LASTED ? STALL_IS_HANG : STALL_GIVE_UP;
}

void stalls_end_wait(stalls *self, const char *place, const char *lasting_place) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    // A thread that spins is in another place at each look, and that is no stall that has passed.
    remember(self, place, lasting_place == NULL ? PLACE_PASSED : PLACE_NEW);
    if (lasting_place != NULL) {
        remember(self, lasting_place, PLACE_LASTED);
    }
}
