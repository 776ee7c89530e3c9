#include "fuzz/jvm/watchdog.h"

#include "fuzz/base/duration.h"
#include "fuzz/jvm/ending.h"
#include "fuzz/jvm/hang.h"
#include "fuzz/jvm/silence.h"
#include "fuzz/plan/random.h"

enum {
    BEATS_OF_PAUSES = 5
};

typedef enum {
    WAIT_TURN,
    WAIT_END,
    WAIT_SILENCE,
    WAIT_DEADLOCK,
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

static observation observe(const jvm_process *jvm, pid_t stuck, bool looks_at_threads) {
    return (observation){.time = monotonic_now(),
                         .progress = channel_progress(jvm->shared),
                         .is_stopped = process_is_stopped(jvm),
                         .all_asleep = looks_at_threads ? threads_all_asleep(jvm->pid) : 0,
                         .stuck = stuck != 0 ? threads_times(jvm->pid, stuck) : (thread_times){0}};
}

static wait_outcome await_news(runner *self, silence watch, pid_t stuck) {
    static const wait_outcome outcomes[] = {[SILENCE_BROKEN] = WAIT_PROGRESS,
                                            [SILENCE_SUSPECT] = WAIT_SILENCE,
                                            [SILENCE_CONFIRMED] = WAIT_SILENCE,
                                            [SILENCE_DEADLOCK] = WAIT_DEADLOCK};
    jvm_process *jvm = self->jvm;
    for (unsigned beats = 0;; beats++) {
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
        silence_verdict meaning =
            silence_observe(&watch, observe(jvm, stuck, silence_wants_threads(&watch)));
        if (meaning != SILENCE_UNDECIDED) {
            return outcomes[meaning];
        }
    }
}

// WAIT_SILENCE if the JVM hangs, and its verdict is then made. WAIT_PROGRESS if the silence passed.
static wait_outcome see_silence_through(runner *self, bool is_proved) {
    enum {
        AGAIN_ONE_IN = 8
    };
    g_autoptr(GString) place = g_string_new(NULL);
    pid_t stuck = 0;
    if (hang_judge(self, place, &stuck) == NULL) {
        return WAIT_SILENCE;
    }
    stall_advice advice = is_proved ? STALL_IS_HANG
                                    : stalls_advise(self->jdk->stalls, place->str,
                                                    random_one_in(&self->random, AGAIN_ONE_IN));
    if (advice == STALL_GIVE_UP) {
        return WAIT_INTERRUPTED;
    }
    if (advice == STALL_WAIT) {
        if (self->before_long_wait != NULL) {
            self->before_long_wait(self->listener);
        }
        wait_outcome outcome = await_news(
            self, silence_begin(slowness_of(self->jdk), true, observe(self->jvm, stuck, false)),
            stuck);
        outcome = outcome == WAIT_DEADLOCK ? WAIT_SILENCE : outcome;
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
        observation first = {.progress = channel_progress(self->jvm->shared)};
        outcome = await_news(self, silence_begin(slowness_of(self->jdk), false, first), 0);
        if (outcome == WAIT_SILENCE || outcome == WAIT_DEADLOCK) {
            outcome = see_silence_through(self, outcome == WAIT_DEADLOCK);
        }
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
