#include "fuzz/run/jvm/watchdog.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/run/jvm/ending.h"
#include "fuzz/run/jvm/hang.h"
#include "fuzz/run/jvm/hang_watch.h"

enum {
    BEATS_OF_PAUSES = 5
};

typedef enum {
    WAIT_TURN,
    WAIT_END,
    WAIT_STALLED,
    WAIT_DEADLOCK,
    WAIT_PROGRESS, // only when waiting to confirm a hang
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

// The watch over one trial.
typedef struct {
    runner *runner;
    bool admits_pollers; // to the proof of a deadlock, until one of them turns out to do more
    GArray *pollers;     // of pid_t, at the last look
    pid_t stuck;
} watchdog;

static observation observe(watchdog *self, bool looks_at_threads) {
    const jvm_process *jvm = self->runner->jvm;
    if (looks_at_threads) {
        g_array_set_size(self->pollers, 0);
    }
    return (observation){
        .time = monotonic_now(),
        .progress = channel_progress(jvm->shared),
        .is_stopped = process_is_stopped(jvm),
        .all_asleep = looks_at_threads ? threads_all_asleep(
                                             jvm->pid, self->admits_pollers ? self->pollers : NULL)
                                       : 0,
        .stuck = self->stuck != 0 ? threads_times(jvm->pid, self->stuck) : (thread_times){0}};
}

static void announce_wait(const runner *in) {
    if (in->before_long_wait != NULL) {
        in->before_long_wait(in->listener);
    }
}

static wait_outcome await_news(watchdog *self, hang_watch watch) {
    static const wait_outcome outcomes[] = {[HANG_REFUTED] = WAIT_PROGRESS,
                                            [HANG_SUSPECT] = WAIT_STALLED,
                                            [HANG_CONFIRMED] = WAIT_STALLED,
                                            [HANG_DEADLOCK] = WAIT_DEADLOCK};
    jvm_process *jvm = self->runner->jvm;
    for (unsigned beats = 0;; beats++) {
        jvm_news news = process_listen(jvm);
        if (news == HEARD_END || process_is_crashing(jvm)) {
            return WAIT_END;
        }
        if (news == HEARD_TURN) {
            return WAIT_TURN;
        }
        if (self->runner->options.interrupted() && beats > BEATS_OF_PAUSES) {
            return WAIT_INTERRUPTED;
        }
        // A trial that logs its calls has been given the time for that.
        uint32_t granted =
            watch_logs_calls(jvm->shared->pauses.watch)
                ? self->runner->time_limit / (uint32_t)(BEAT_MILLISECONDS * MILLISECOND)
                : 0;
        if (beats >= BEATS_OF_PAUSES + granted) {
            end_pauses(&jvm->shared->pauses);
        }
        observation now = observe(self, hang_watch_wants_threads(&watch));
        // A JVM that sleeps leaves its cores to another.
        if (now.all_asleep != 0 && watch.beats > 0) {
            announce_wait(self->runner);
        }
        hang_verdict meaning = hang_watch_observe(&watch, now);
        if (meaning != HANG_UNDECIDED) {
            return outcomes[meaning];
        }
    }
}

static wait_outcome confirm_hang(watchdog *self, const hang_sighting *first) {
    runner *in = self->runner;
    announce_wait(in);
    self->stuck = first->stuck;
    self->admits_pollers = false;
    wait_outcome outcome =
        await_news(self, hang_watch_begin(slowness_of(in->jdk), true, observe(self, false)));
    outcome = outcome == WAIT_DEADLOCK ? WAIT_STALLED : outcome;
    g_auto(hang_sighting) last =
        outcome == WAIT_STALLED ? hang_judge(in, self->pollers) : (hang_sighting){0};
    stalls_end_wait(in->jdk->stalls, first->place, last.place);
    self->stuck = 0;
    if (last.place != NULL) {
        hang_add_java_stacks(in);
    }
    return outcome;
}

// WAIT_STALLED if the JVM hangs, and its verdict is then made. WAIT_PROGRESS if the watch goes on.
static wait_outcome watch_for_hang(watchdog *self, bool all_sleep) {
    enum {
        AGAIN_ONE_IN = 8
    };
    runner *in = self->runner;
    g_auto(hang_sighting) seen = hang_judge(in, self->pollers);
    if (all_sleep && self->pollers->len > 0 && !seen.pollers_wait) {
        self->admits_pollers = false;
        return WAIT_PROGRESS;
    }
    if (seen.place == NULL) {
        return WAIT_STALLED;
    }
    stall_advice advice = all_sleep ? STALL_IS_HANG
                                    : stalls_advise(in->jdk->stalls, seen.place,
                                                    random_one_in(&in->random, AGAIN_ONE_IN));
    if (advice == STALL_IS_HANG) {
        hang_add_java_stacks(in);
        return WAIT_STALLED;
    }
    return advice == STALL_WAIT ? confirm_hang(self, &seen) : WAIT_INTERRUPTED;
}

bool watchdog_see_through(runner *self, GError **error) {
    g_autoptr(GArray) pollers = g_array_new(false, false, sizeof(pid_t));
    // Older releases have stalls that only a periodic safepoint ends.
    watchdog dog = {.runner = self,
                    .pollers = pollers,
                    .admits_pollers =
                        release_has(self->jdk->version.feature, RELEASE_HANDSHAKE_SUSPENSION)};
    wait_outcome outcome = WAIT_PROGRESS;
    while (outcome == WAIT_PROGRESS) {
        observation first = {.progress = channel_progress(self->jvm->shared)};
        outcome = await_news(&dog, hang_watch_begin(slowness_of(self->jdk), false, first));
        if (outcome == WAIT_STALLED || outcome == WAIT_DEADLOCK) {
            outcome = watch_for_hang(&dog, outcome == WAIT_DEADLOCK);
        }
    }
    if (outcome == WAIT_STALLED) {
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
