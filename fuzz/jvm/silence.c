#include "fuzz/jvm/silence.h"

enum {
    BEATS_OF_SILENCE = 75,
    CONFIRMATION = 10, // times as long; before JDK 17, a suspension may stall for 6.4 s and go on
    BEATS_PER_LOOK = 10,
    // Threads are read one by one, so only looks that agree show them all asleep at once.
    LOOKS_TO_PROVE = 3,
};

silence silence_begin(unsigned slowness, bool is_confirming, observation first) {
    return (silence){
        .slowness = slowness, .is_confirming = is_confirming, .first = first, .before = first};
}

bool silence_wants_threads(const silence *self) {
    return (self->beats + 1) % BEATS_PER_LOOK == 0;
}

static bool is_deadlocked(silence *self, uint64_t all_asleep) {
    self->looks_alike = all_asleep == self->all_asleep ? self->looks_alike + 1 : 1;
    self->all_asleep = all_asleep;
    return all_asleep != 0 && self->looks_alike >= LOOKS_TO_PROVE;
}

// A thread that is busy, but gets only part of a core, is given that much longer.
static bool has_had_its_time(const silence *self, observation now) {
    int64_t waited = now.time - self->before.time;
    return now.stuck.starved - self->before.stuck.starved < waited / 4 ||
           now.stuck.ran - self->first.stuck.ran >= waited;
}

silence_verdict silence_observe(silence *self, observation now) {
    if (now.progress != self->first.progress) {
        *self = silence_begin(self->slowness, self->is_confirming, now);
        return self->is_confirming ? SILENCE_BROKEN : SILENCE_UNDECIDED;
    }
    if (now.is_stopped) {
        return SILENCE_UNDECIDED;
    }
    if (silence_wants_threads(self) && is_deadlocked(self, now.all_asleep)) {
        return SILENCE_DEADLOCK;
    }
    if (++self->beats <
        BEATS_OF_SILENCE * self->slowness * (self->is_confirming ? CONFIRMATION : 1)) {
        return SILENCE_UNDECIDED;
    }
    if (!self->is_confirming || has_had_its_time(self, now)) {
        return self->is_confirming ? SILENCE_CONFIRMED : SILENCE_SUSPECT;
    }
    self->before = now;
    self->beats = 0;
    return SILENCE_UNDECIDED;
}
