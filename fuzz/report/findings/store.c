#include "fuzz/report/findings/store.h"

#include "fuzz/base/duration.h"
#include "fuzz/report/findings/builds.h"
#include "fuzz/report/findings/folder.h"
#include "fuzz/report/findings/sighting.h"
#include "fuzz/report/findings/tally.h"
#include "fuzz/report/findings/values.h"

#include <unistd.h>

// The kernel keeps what a killed process wrote, so flushing only guards against the machine going
// down. It would take most of the time of a short run, which has little to lose.
#define UNFLUSHED_START SECOND

struct store {
    // Never held across I/O, so that counting does not wait for the disk. Taken after `lock`.
    GMutex sightings_lock;
    json_t *sightings; // this run's

    GMutex lock; // for all that follows
    output_folder *folder;
    int64_t opened;   // on the monotonic clock
    json_int_t began; // on the calendar, in microseconds
    char *tally_name;
    json_t *earlier; // that tally before this run
    json_t *others;  // the sum of the other tallies
    json_t *totals;  // this run's, as last given
    json_int_t revision;
};

static bool supersede_earlier_runs(const output_folder *folder, GError **error) {
    FOR_FIELDS(name, tally, folder->tallies) {
        if (tally_supersede(tally) && !folder_write_tally(&folder->out, name, tally, error)) {
            return false;
        }
    }
    return true;
}

store *store_open(const char *folder, GError **error) {
    output_folder *taken = folder_take(folder, error);
    if (taken == NULL || !supersede_earlier_runs(taken, error)) {
        g_clear_pointer(&taken, folder_free);
        return NULL;
    }
    store *self = g_new0(store, 1);
    g_mutex_init(&self->sightings_lock);
    g_mutex_init(&self->lock);
    self->sightings = json_object();
    self->folder = taken;
    self->opened = monotonic_now();
    self->began = g_get_real_time();
    self->totals = tally_totals_of_run(NULL, self->began);
    self->tally_name = folder_own_tally(taken);
    self->earlier = json_deep_copy(json_object_get(taken->tallies, self->tally_name));
    self->others = folder_sum(taken, self->tally_name);
    self->revision = field_integer(self->earlier, "revision");
    json_object_clear(taken->tallies);
    // The latest run says which bugs are stale: the list of known ones may have changed.
    json_object_del(json_object_get(self->earlier, "totals"), "stale");
    return self;
}

void store_close(store *self) {
    if (self == NULL) {
        return;
    }
    folder_free(self->folder);
    g_free(self->tally_name);
    json_decref(self->sightings);
    json_decref(self->earlier);
    json_decref(self->others);
    json_decref(self->totals);
    g_mutex_clear(&self->sightings_lock);
    g_mutex_clear(&self->lock);
    g_free(self);
}

// This run's. The caller holds `sightings_lock`.
static json_t *own_sighting(store *self, const char *signature, const char *jdk) {
    return field_ensure_object(field_ensure_object(self->sightings, signature), jdk);
}

void store_relabel(store *self, store_labeller *label, const void *context) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    json_auto_t *sum = json_deep_copy(self->others);
    tally_add(sum, self->earlier);
    FOR_FIELDS(signature, jdks, json_object_get(sum, "sightings")) {
        const stored_finding *stored = folder_finding(self->folder, signature);
        FOR_FIELDS(jdk, sighting, jdks) {
            const char *bug = sighting_label(sighting) == NULL
                                  ? stored_relabel(stored, jdk, label, context)
                                  : NULL;
            if (bug != NULL) {
                g_autoptr(GMutexLocker) counting = g_mutex_locker_new(&self->sightings_lock);
                sighting_list(own_sighting(self, signature, jdk), bug, self->began);
            }
        }
    }
}

bool store_count(store *self, const char *signature, const char *jdk, const char *known,
                 uint64_t count) {
    g_autofree char *valid_signature = g_utf8_make_valid(signature, -1);
    g_autofree char *valid_jdk = g_utf8_make_valid(jdk, -1);
    g_autofree char *label = known == NULL ? NULL : g_utf8_make_valid(known, -1);
    g_mutex_lock(&self->sightings_lock);
    uint64_t before =
        sighting_count(own_sighting(self, valid_signature, valid_jdk), label, count, self->began);
    g_mutex_unlock(&self->sightings_lock);
    // The second example is taken late, so that it is likely to come from another plan.
    const uint64_t second_example = 100;
    return before == 0 || (before < second_example && before + count >= second_example);
}

void store_set_comparison(store *self, const char *signature, const char *jdk,
                          measured_change change, const char *seed) {
    g_autofree char *valid = g_utf8_make_valid(signature, -1);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->sightings_lock);
    FOR_FIELDS(other, sighting, json_object_get(self->sightings, valid)) {
        json_object_del(sighting, "comparison");
    }
    sighting_set_change(own_sighting(self, valid, jdk), change, seed);
}

static GMutexLocker *begin_writing(store *self) {
    GMutexLocker *locker = g_mutex_locker_new(&self->lock);
    self->folder->out.flushes = monotonic_now() - self->opened > UNFLUSHED_START;
    return locker;
}

// The earlier runs of this folder and this one, as the tally's file holds them.
static json_t *own_tally(store *self) {
    json_int_t began = self->earlier == NULL ? self->began : field_integer(self->earlier, "began");
    json_t *tally = json_pack("{s:i, s:I, s:I}", "format", TALLY_FORMAT, "revision",
                              ++self->revision, "began", began);
    g_mutex_lock(&self->sightings_lock);
    json_auto_t *sightings = json_deep_copy(self->sightings);
    g_mutex_unlock(&self->sightings_lock);
    json_auto_t *run = json_pack("{s:O, s:O}", "totals", self->totals, "sightings", sightings);
    tally_add(tally, self->earlier);
    tally_add(tally, run);
    return tally;
}

static json_t *sum_with(const store *self, const json_t *tally) {
    json_t *sum = json_deep_copy(self->others);
    tally_add(sum, tally);
    builds_annotate(sum);
    return sum;
}

// Returns the sum of all tallies, or NULL.
static json_t *save_tally(store *self, GError **error) {
    json_auto_t *tally = own_tally(self);
    // Earlier runs' counts are in this file alone, so it is flushed from the start.
    disk out = self->folder->out;
    out.flushes |= self->earlier != NULL;
    return folder_write_tally(&out, self->tally_name, tally, error) ? sum_with(self, tally) : NULL;
}

finding *store_add_example(store *self, const finding *example, const store_file *files,
                           size_t file_count, GError **error) {
    const char *signature = example->signature;
    if (*signature == '\0') {
        fail_fault(error, "a finding has no signature; please report this");
        return NULL;
    }
    g_autoptr(GMutexLocker) locker = begin_writing(self);
    // The counts go first, so that no finding is ever on disk without its own.
    json_auto_t *sum = save_tally(self, error);
    if (sum == NULL) {
        return NULL;
    }
    stored_finding *stored = folder_finding(self->folder, signature);
    const json_t *jdks = folder_sightings(sum, signature);
    if (!stored_add(stored, &self->folder->out, jdks, example, files, file_count, error) ||
        !folder_publish(self->folder, sum, error)) {
        return NULL;
    }
    return stored_describe(stored, jdks);
}

bool store_amend(store *self, const char *signature, finding_amendment amendment,
                 const store_file *files, size_t file_count, GError **error) {
    g_autoptr(GMutexLocker) locker = begin_writing(self);
    g_autofree char *valid = g_utf8_make_valid(signature, -1);
    stored_finding *stored = folder_finding(self->folder, valid);
    if (stored->examples->len == 0) {
        return fail_fault(error, "the finding '%s' is not stored; please report this", valid);
    }
    json_auto_t *sum = save_tally(self, error);
    return sum != NULL &&
           stored_amend(stored, &self->folder->out, folder_sightings(sum, valid), amendment, files,
                        file_count, error) &&
           folder_publish(self->folder, sum, error);
}

bool store_add_plan(store *self, const char *target, const char *text, GError **error) {
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *path =
        g_strdup_printf("%s/corpus/%s/%.16s.plan", self->folder->path, target, hash);
    // A plan is cheap to find again, so it takes neither the lock nor a flush.
    disk out = {.root = self->folder->path};
    return access(path, F_OK) == 0 || disk_write(&out, path, text, strlen(text), error);
}

bool store_checkpoint(store *self, const json_t *totals, GError **error) {
    g_autoptr(GMutexLocker) locker = begin_writing(self);
    FOR_FIELDS(version, jdk, json_object_get(totals, "jdks")) {
        FOR_ITEMS(name, json_object_get(jdk, "reached")) {
            folder_note_function(self->folder, version, value_text(name), true);
        }
        FOR_ITEMS(name, json_object_get(jdk, "unreached")) {
            folder_note_function(self->folder, version, value_text(name), false);
        }
    }
    json_decref(self->totals);
    self->totals = tally_totals_of_run(totals, self->began);
    json_auto_t *sum = save_tally(self, error);
    return sum != NULL && folder_publish(self->folder, sum, error);
}

finding *store_finding(store *self, const char *signature) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    g_autofree char *valid = g_utf8_make_valid(signature, -1);
    json_auto_t *tally = own_tally(self);
    json_auto_t *sum = sum_with(self, tally);
    return stored_describe(folder_finding(self->folder, valid), folder_sightings(sum, valid));
}

run_summary *store_summary(store *self) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    json_auto_t *tally = own_tally(self);
    json_auto_t *sum = sum_with(self, tally);
    return folder_summary(self->folder, sum);
}
