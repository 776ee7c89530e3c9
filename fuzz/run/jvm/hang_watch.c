#include "fuzz/run/jvm/hang_watch.h"

enum {
    BEATS_OF_SILENCE = 75,
    CONFIRMATION = 10, // times as long; before JDK 17, a suspension may stall for 6.4 s and go on
    BEATS_PER_LOOK = 10,
    // Threads are read one by one, so only looks that agree show them all asleep at once.
    LOOKS_TO_PROVE = 3,
};

hang_watch hang_watch_begin(unsigned slowness, bool is_confirming, observation first) {
    return (hang_watch){
        .slowness = slowness, .is_confirming = is_confirming, .first = first, .before = first};
}

bool hang_watch_wants_threads(const hang_watch *self) {
    return (self->beats + 1) % BEATS_PER_LOOK == 0;
}

static bool is_deadlocked(hang_watch *self, uint64_t all_asleep) {
    self->looks_alike = all_asleep == self->all_asleep ? self->looks_alike + 1 : 1;
    self->all_asleep = all_asleep;
    return all_asleep != 0 && self->looks_alike >= LOOKS_TO_PROVE;
}

// A thread that is busy, but gets only part of a core, is given that much longer.
static bool has_had_its_time(const hang_watch *self, observation now) {
    int64_t waited = now.time - self->before.time;
    return now.stuck.starved - self->before.stuck.starved < waited / 4 ||
           now.stuck.ran - self->first.stuck.ran >= waited;
}

hang_verdict hang_watch_observe(hang_watch *self, observation now) {
    if (now.progress != self->first.progress) {
        *self = hang_watch_begin(self->slowness, self->is_confirming, now);
        return self->is_confirming ? HANG_REFUTED : HANG_UNDECIDED;
    }
    if (now.is_stopped) {
        return HANG_UNDECIDED;
    }
    if (hang_watch_wants_threads(self) && is_deadlocked(self, now.all_asleep)) {
        return HANG_DEADLOCK;
    }
    if (++self->beats <
        BEATS_OF_SILENCE * self->slowness * (self->is_confirming ? CONFIRMATION : 1)) {
        return HANG_UNDECIDED;
    }
    if (!self->is_confirming || has_had_its_time(self, now)) {
        return self->is_confirming ? HANG_CONFIRMED : HANG_SUSPECT;
    }
    self->before = now;
    self->beats = 0;
    return HANG_UNDECIDED;
}
