#include "fuzz/run/search/lookalikes.h"

#include "fuzz/base/duration.h"
#include "fuzz/diagnose/replay/bug_plans.h"
#include "fuzz/diagnose/replay/reproduce.h"

struct lookalikes {
    GMutex lock;        // held while a plan runs, so that each runs once
    GHashTable *places; // by bug: an array of the places where its plans ended
};

lookalikes *lookalikes_new(void) {
    lookalikes *self = g_new(lookalikes, 1);
    g_mutex_init(&self->lock);
    self->places =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    return self;
}

void lookalikes_free(lookalikes *self) {
    g_hash_table_unref(self->places);
    g_mutex_clear(&self->lock);
    g_free(self);
}

static GPtrArray *places_of_bug(const runner *source, const known_list *known, const char *bug,
                                GError **error) {
    g_autoptr(GArray) shipped = bug_plans_read(error);
    if (shipped == NULL) {
        return NULL;
    }
    g_autoptr(GArray) plans = bug_plans_of(shipped, known, bug);
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(runner) in = runner_new(source->jdk, &source->options, source->random);
    for (guint i = 0; i < plans->len; i++) {
        const plan *each = &g_array_index(plans, plan, i);
        g_autofree char *obstacle = jdk_cannot_run(source->jdk, each);
        attempt one;
        if (obstacle != NULL || signature_invariant(each->expect.signature) > INVARIANT_VM_HANG) {
            continue;
        }
        if (!reproduce(in, each, (attempt_options){.duration = 2 * SECOND}, &one, error)) {
            return NULL;
        }
        if (one.found != NULL && in->death.place != NULL) {
            g_ptr_array_add(places, g_strdup(in->death.place));
        }
    }
    return g_steal_pointer(&places);
}

bool lookalikes_attribute(lookalikes *self, const known_list *known, const runner *source,
                          const violation *found, attribution *result, GError **error) {
    g_autoptr(GPtrArray) bugs =
        known_resembling(known, source->death.stem, found->context, source->jdk->version);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    *result = (attribution){.is_certain = true};
    for (guint i = 0; i < bugs->len; i++) {
        char *bug = bugs->pdata[i];
        GPtrArray *places = g_hash_table_lookup(self->places, bug);
        if (places == NULL) {
            if ((places = places_of_bug(source, known, bug, error)) == NULL) {
                return false;
            }
            g_hash_table_insert(self->places, bug, places);
        }
        if (g_ptr_array_find_with_equal_func(places, source->death.place, g_str_equal, NULL)) {
            *result = (attribution){bug, true};
            return true;
        }
        if (places->len == 0 && result->bug == NULL) {
            *result = (attribution){bug, false};
        }
    }
    return true;
}
