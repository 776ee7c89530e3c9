#include "fuzz/jvm/watchdog.h"

#include "fuzz/base/duration.h"
#include "fuzz/jvm/ending.h"
#include "fuzz/jvm/hang.h"
#include "fuzz/plan/random.h"

// In beats. A beat counts only if the driver got to run and the JVM was not stopped, so that time
// spent starved or stopped is not taken for a hang.
enum {
    BEATS_OF_PAUSES = 5,
    BEATS_OF_SILENCE = 75,
    CONFIRMATION = 10, // times as long; before JDK 17, a suspension may stall for 6.4 s and go on
};

typedef enum {
    WAIT_TURN,
    WAIT_END,
    WAIT_SILENCE,
    WAIT_PROGRESS, // only when waiting to confirm a silence
    WAIT_INTERRUPTED,
} wait_outcome;

static unsigned slowness_of(jdk *target) {
    enum {
        DEBUG_BUILD = 5,
        MOST = 30
    };
    g_mutex_lock(&target->lock);
    int64_t by_start = target->fastest_start / (400 * MILLISECOND);
    g_mutex_unlock(&target->lock);
    return (unsigned)CLAMP(by_start,
                           g_str_has_suffix(target->build.kind, "debug") ? DEBUG_BUILD : 1, MOST);
}

// Pauses are bounded one by one, but a call that meets thousands of them would look like a hang.
static void end_pauses(pause_table *table) {
    table->rules_ended = true;
    table->watch = MIN(table->watch, WATCH_ONCE);
}

static wait_outcome await_news(runner *self, bool confirming) {
    jvm_process *jvm = self->jvm;
    uint32_t progress = channel_progress(jvm->shared);
    for (unsigned beats = 0, silent = 0;; beats++) {
        jvm_news news = process_listen(jvm);
        if (news == HEARD_END || process_is_crashing(jvm)) {
            return WAIT_END;
        }
        if (news == HEARD_TURN) {
            return WAIT_TURN;
        }
        if (self->options.interrupted() && beats > BEATS_OF_PAUSES) {
            return WAIT_INTERRUPTED;
        }
        if (beats >= BEATS_OF_PAUSES) {
            end_pauses(&jvm->shared->pauses);
        }
        if (progress != channel_progress(jvm->shared)) {
            if (confirming) {
                return WAIT_PROGRESS;
            }
            progress = channel_progress(jvm->shared);
            silent = 0;
        } else if (!process_is_stopped(jvm) && ++silent >= BEATS_OF_SILENCE *
                                                               slowness_of(self->jdk) *
                                                               (confirming ? CONFIRMATION : 1)) {
            return WAIT_SILENCE;
        }
    }
}

// A thread that is busy, but gets only part of a core, is given that much longer.
static wait_outcome await_confirmation(runner *self, pid_t stuck) {
    thread_times first = process_thread_times(self->jvm, stuck);
    for (thread_times before = first;;) {
        int64_t start = monotonic_now();
        wait_outcome outcome = await_news(self, true);
        int64_t waited = monotonic_now() - start;
        thread_times after = process_thread_times(self->jvm, stuck);
        if (outcome != WAIT_SILENCE || after.starved - before.starved < waited / 4 ||
            after.ran - first.ran >= waited) {
            return outcome;
        }
        before = after;
    }
}

// WAIT_SILENCE if the JVM hangs, and its verdict is then made. WAIT_PROGRESS if the silence passed.
static wait_outcome see_silence_through(runner *self) {
    enum {
        AGAIN_ONE_IN = 8
    };
    g_autoptr(GString) place = g_string_new(NULL);
    pid_t stuck = 0;
    if (hang_judge(self, place, &stuck) == NULL) {
        return WAIT_SILENCE;
    }
    stall_advice advice =
        stalls_advise(self->jdk->stalls, place->str, random_one_in(&self->random, AGAIN_ONE_IN));
    if (advice == STALL_GIVE_UP) {
        return WAIT_INTERRUPTED;
    }
    if (advice == STALL_WAIT) {
        if (self->before_long_wait != NULL) {
            self->before_long_wait(self->listener);
        }
        wait_outcome outcome = await_confirmation(self, stuck);
        g_autoptr(GString) last_place = g_string_new(NULL);
        bool lasts = outcome == WAIT_SILENCE && hang_judge(self, last_place, &stuck) != NULL;
        stalls_end_wait(self->jdk->stalls, place->str, lasts ? last_place->str : NULL);
        if (!lasts) {
            return outcome;
        }
    }
    hang_add_java_stacks(self);
    return WAIT_SILENCE;
}

bool watchdog_see_through(runner *self, GError **error) {
    wait_outcome outcome = WAIT_PROGRESS;
    while (outcome == WAIT_PROGRESS) {
        outcome = await_news(self, false);
        outcome = outcome == WAIT_SILENCE ? see_silence_through(self) : outcome;
    }
    if (outcome == WAIT_SILENCE) {
        self->jvm_is_spent = true;
        return true;
    }
    ending_forget(self);
    if (outcome == WAIT_END) {
        return ending_judge_exit(self, error);
    }
    if (outcome == WAIT_TURN) {
        ending_judge(self, ENDING_COMPLETED);
    } else {
        ending_judge_nothing(self);
    }
    return true;
}

bool watchdog_judge_launch(runner *self, GError **error) {
    if (self->jvm->ended) {
        return ending_judge_exit(self, error);
    }
    self->jvm_is_spent = true;
    ending_judge(self, ENDING_COMPLETED);
    return true;
}
