#include "agents/pause/pause.h"

#include "agents/pause/calls.h"
#include "agents/pause/traps.h"
#include "fuzz/plan/format/random.h"

#include <errno.h>
#include <linux/futex.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    PAUSE_SECOND = 1000 * 1000 * 1000,
};

// A count that threads can sleep on until it moves.
typedef struct {
    _Atomic uint32_t value;
    _Atomic uint32_t sleepers;
} pause_counter;

static struct {
    pause_table *table;
    call_log *calls;
    void (*notice)(void);
    bool started;
    const char *obstacle;
    atomic_bool watching;
    pause_counter trials;
    pause_counter operations;
    _Atomic uint32_t operations_in_flight;
    _Atomic uint32_t targets_held;
    _Atomic int64_t operation_ended_at;
    uint32_t rule_trap_count;
    uint32_t watch_trap_count;
    trap *rule_traps[PAUSE_MAX_RULE_SITES];
    trap *watch_traps[PAUSE_MAX_WATCH_SITES]; // by watch site; NULL where there can be none
} pause_state;

static SIGNAL_SAFE_THREAD_LOCAL struct {
    bool is_controller;
    bool is_worker;
    uint32_t trial;
    uintptr_t mutex; // the outermost of the VM's that it has been seen to take in that trial, or 0
    uint64_t rules_due; // those whose `after` has been hit since their own last hit, in that trial
} pause_thread;

static int64_t pause_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((int64_t)now.tv_sec * PAUSE_SECOND) + now.tv_nsec;
}

static void pause_advance(pause_counter *counter) {
    counter->value++;
    if (counter->sleepers != 0) {
        syscall(SYS_futex, &counter->value, FUTEX_WAKE_PRIVATE, INT32_MAX);
    }
}

static void pause_sleep_while(pause_counter *counter, uint32_t value, uint32_t time) {
    int64_t end = pause_now() + (time < MAX_STEP_TIME ? time : MAX_STEP_TIME);
    struct timespec deadline = {.tv_sec = end / PAUSE_SECOND, .tv_nsec = end % PAUSE_SECOND};
    // The default slack would add 50 us to every pause.
    long slack = syscall(SYS_prctl, PR_GET_TIMERSLACK, 0L, 0L, 0L, 0L);
    syscall(SYS_prctl, PR_SET_TIMERSLACK, 1L, 0L, 0L, 0L);
    counter->sleepers++;
    while (counter->value == value) {
        if (syscall(SYS_futex, &counter->value, FUTEX_WAIT_BITSET_PRIVATE, value, &deadline, NULL,
                    FUTEX_BITSET_MATCH_ANY) != 0 &&
            errno != EINTR) {
            break;
        }
    }
    counter->sleepers--;
    syscall(SYS_prctl, PR_SET_TIMERSLACK, slack, 0L, 0L, 0L);
}

static bool pause_applies_here(const plan_pause *rule, bool is_due) {
    pause_role role = pause_thread.is_controller ? ROLE_CONTROLLER : ROLE_TARGET;
    bool fits = rule->role == ROLE_WORKER ? pause_thread.is_worker
                                          : rule->role == ROLE_ANY || rule->role == role;
    return fits && (rule->after == 0 || is_due);
}

static void pause_note_hit(const pause_table *table, unsigned index) {
    pause_thread.rules_due &= ~(UINT64_C(1) << index);
    for (unsigned later = index + 1; later < table->rule_count && later < PAUSE_MAX_RULES;
         later++) {
        pause_thread.rules_due |= (uint64_t)(table->rules[later].after == index + 1) << later;
    }
}

// Chance depends only on the seed, the rule and the number of the hit.
static bool pause_fires(const pause_table *table, unsigned index, uint32_t hit) {
    const plan_pause *rule = &table->rules[index];
    uint64_t chance = table->seed ^ ((uint64_t)index << 32 | hit);
    return (rule->nth == 0 || rule->nth == hit) && random_one_in(&chance, rule->one_in);
}

static void pause_follow_rules(const trap *hit) {
    // In this order: pause_disarm then either hides the rules or ends the sleep.
    uint32_t operations = pause_state.operations.value;
    uint32_t trial = pause_state.trials.value;
    uint64_t rules = hit->rules;

    pause_table *table = pause_state.table;
    for (uint64_t due = pause_thread.rules_due; rules != 0; rules &= rules - 1) {
        unsigned index = (unsigned)__builtin_ctzll(rules);
        const plan_pause *rule = &table->rules[index];
        if (!pause_applies_here(rule, due >> index & 1)) {
            continue;
        }
        pause_note_hit(table, index);
        uint32_t number = ++table->counts[index].hits;
        if (!pause_fires(table, index, number)) {
            continue;
        }
        table->counts[index].fires++;
        if (pause_state.notice != NULL) {
            pause_state.notice();
        }
        if (rule->time != 0) {
            uint32_t cut = table->varies_times && rule->nth == 0
                               ? random_below(&(uint64_t){table->seed + number}, rule->time / 2 + 1)
                               : 0;
            pause_state.targets_held += !pause_thread.is_controller;
            pause_sleep_while(rule->until_operation ? &pause_state.operations : &pause_state.trials,
                              rule->until_operation ? operations : trial, rule->time - cut);
            pause_state.targets_held -= !pause_thread.is_controller;
        }
    }
}

static uint8_t pause_circumstances(void) {
    unsigned role = pause_thread.is_controller ? SEEN_CONTROLLER : SEEN_TARGET;
    if (pause_state.operations_in_flight != 0) {
        return role & SEEN_DURING;
    }
    if (pause_now() - pause_state.operation_ended_at < PAUSE_JUST_ENDED) {
        return role & SEEN_AFTER;
    }
    return role & ~(unsigned)(SEEN_DURING | SEEN_AFTER);
}

static bool pause_is_to_watch(const pause_table *table, uint32_t owner) {
    if (table->watch == WATCH_CALLS_IN_STEPS && table->rules_ended) {
        return false;
    }
    return owner < PAUSE_MAX_CANDIDATES
               ? table->watch_hits[owner] < table->watch && !table->unwatched[owner]
               : table->watch > WATCH_ONCE && !watch_logs_calls(table->watch);
}

static void pause_watch(pause_table *table, uint32_t owner, uintptr_t first_argument) {
    if (owner == SITE_OF_LOCK && pause_thread.mutex == 0) {
        pause_thread.mutex = first_argument;
    } else if (owner == SITE_OF_UNLOCK && pause_thread.mutex == first_argument) {
        pause_thread.mutex = 0;
    }
    if (owner >= PAUSE_MAX_CANDIDATES) {
        return;
    }
    bool is_locked =
        pause_thread.mutex != 0 && (pause_thread.is_worker || pause_thread.is_controller);
    unsigned for_aiming =
        (pause_thread.is_worker ? SEEN_WORKER : 0) | (is_locked ? SEEN_LOCKED : 0);
    table->seen[owner] |= pause_circumstances() | (table->rules_ended ? 0 : for_aiming);
    table->watch_hits[owner]++;
}

static void pause_on_hit(trap *hit, const mcontext_t *thread) {
    pause_table *table = pause_state.table;
    uint32_t trial = pause_state.trials.value;
    if (pause_thread.trial != trial) {
        pause_thread.trial = trial;
        pause_thread.rules_due = pause_thread.mutex = 0;
    }
    uint32_t candidate = hit->candidate;
    if (candidate != 0) {
        pause_watch(table, candidate - 1, cpu_first_argument(thread));
    }
    // Traps come and go one by one, and a log of only some would show ways that no thread took.
    bool is_watched = candidate != 0 && pause_is_to_watch(table, candidate - 1);
    if (is_watched && pause_state.watching && watch_logs_calls(table->watch) &&
        pause_state.calls != NULL) {
        pause_role role = pause_thread.is_controller ? ROLE_CONTROLLER
                          : pause_thread.is_worker   ? ROLE_WORKER
                                                     : ROLE_TARGET;
        calls_append(pause_state.calls, candidate - 1, role, thread, (uint64_t)pause_now());
    }
    if (candidate != 0 && !is_watched) {
        hit->candidate = 0;
    }
    if (table->rules_ended || (table->deadline != 0 && (uint64_t)pause_now() > table->deadline)) {
        hit->rules = 0;
    }
    pause_follow_rules(hit);
}

void pause_init(pause_table *table, const void *in_libjvm) {
    pause_state.table = table;
    traps_locate(in_libjvm);
    // Whoever started the JVM may have blocked it, and new threads inherit the mask.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTRAP);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

void pause_log_calls(call_log *log) {
    pause_state.calls = log;
}

static void pause_start(const pause_table *table) {
    pause_state.started = true;
    pause_state.obstacle = traps_start(table->code_size, pause_on_hit);
    for (uint32_t i = 0; pause_state.obstacle == NULL && i < table->crash_site_count; i++) {
        trap *crash = traps_at(&table->crash_sites[i]);
        if (crash != NULL) {
            crash->means_crash = true;
            traps_update(crash);
        }
    }
}

static void pause_set_watches(bool on) {
    pause_state.watching = pause_state.watching && on;
    for (uint32_t i = 0; i < pause_state.watch_trap_count; i++) {
        trap *watched = pause_state.watch_traps[i];
        uint32_t owner = pause_state.table->watch_sites[i].owner;
        uint32_t candidate = on && pause_is_to_watch(pause_state.table, owner) ? owner + 1 : 0;
        if (watched != NULL && watched->candidate != candidate) {
            watched->candidate = candidate;
            traps_update(watched);
        }
    }
    pause_state.watching = on;
}

const char *pause_arm(void) {
    pause_table *table = pause_state.table;
    table->rules_ended = false;
    table->deadline = 0;
    if (table->rule_site_count == 0 && table->watch == WATCH_OFF) {
        return NULL;
    }
    if (!pause_state.started) {
        pause_start(table);
    }
    if (pause_state.obstacle != NULL) {
        return pause_state.obstacle;
    }
    // An agent may be attached at any time.
    for (uint32_t i = 0; i < table->agent_count; i++) {
        if (traps_add_library(1 + i, table->agents[i])) {
            pause_state.watch_trap_count = 0;
        }
    }
    if (table->watch != WATCH_OFF) {
        for (uint32_t i = pause_state.watch_trap_count; i < table->watch_site_count; i++) {
            pause_state.watch_traps[i] = traps_at(&table->watch_sites[i]);
        }
        pause_state.watch_trap_count = table->watch_site_count;
        pause_set_watches(true);
    }
    pause_state.rule_trap_count = 0;
    for (uint32_t i = 0; i < table->rule_site_count; i++) {
        trap *point = traps_at(&table->rule_sites[i]);
        if (point != NULL) {
            point->rules |= UINT64_C(1) << table->rule_sites[i].owner;
            traps_update(point);
            pause_state.rule_traps[pause_state.rule_trap_count++] = point;
        }
    }
    return NULL;
}

void pause_rewatch(void) {
    if (pause_state.watching && pause_state.table->watch > WATCH_ONCE) {
        memset((void *)pause_state.table->watch_hits, 0,
               pause_state.table->candidate_count * sizeof(uint32_t));
        pause_set_watches(true);
    }
}

void pause_disarm(void) {
    while (pause_state.rule_trap_count > 0) {
        trap *point = pause_state.rule_traps[--pause_state.rule_trap_count];
        point->rules = 0;
        traps_update(point);
    }
    pause_advance(&pause_state.trials);
    pause_advance(&pause_state.operations);
    if (pause_state.watching) {
        pause_set_watches(false);
    }
}

void pause_at_rules(uint64_t rules) {
    pause_follow_rules(&(trap){.rules = rules});
}

void pause_before_holding(void (*notice)(void)) {
    pause_state.notice = notice;
}

void pause_set_controller(bool is_controller) {
    pause_thread.is_controller = is_controller;
}

void pause_set_worker(void) {
    pause_thread.is_worker = true;
}

bool pause_holds_target(void) {
    return pause_state.targets_held != 0;
}

void pause_operation_begins(void) {
    pause_state.operations_in_flight++;
    pause_advance(&pause_state.operations);
}

void pause_operation_ends(void) {
    if (pause_state.watching && pause_state.table->watch > WATCH_ONCE) {
        atomic_store_explicit(&pause_state.operation_ended_at, pause_now(), memory_order_relaxed);
    }
    pause_state.operations_in_flight--;
}
