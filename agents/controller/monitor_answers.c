// Queries about the shared monitor, while a controller holds it.
//
// Nobody can enter or notify then, so each worker that uses it comes to rest, blocked or waiting.
// If the kernel has them all asleep before and after the queries, with no CPU time used between,
// their states prove the answers.
#include "agents/controller/answers.h"
#include "agents/controller/contenders.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/shared_monitor.h"
#include "agents/controller/timing.h"

// Bits of workers.
typedef struct {
    uint32_t blocked;
    uint32_t waiting;
    uint64_t cpu_time; // 0 unless all are at rest
} monitor_users;

typedef struct {
    function_id function;
    aspect_id aspect;
    jvmtiError result;
    uint32_t given;
    uint32_t right;
} held_answer;

typedef struct {
    unsigned count;
    held_answer answers[4 + 2 * MAX_WORKERS];
} held_answers;

static monitor_users look_at_users(const actor *self) {
    monitor_users users = {.cpu_time = contenders_asleep(self)};
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        uint32_t traits = worker_traits(&agent.plan->workers[i]);
        jint state = 0;
        if ((traits & USES_MONITOR) && agent.threads[i].started && !agent.threads[i].finished) {
            JVMTI(GetThreadState, agent.threads[i].thread, &state);
            bool is_blocked = state & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER;
            bool is_waiting = (state & JVMTI_THREAD_STATE_IN_OBJECT_WAIT) &&
                              (state & JVMTI_THREAD_STATE_WAITING_INDEFINITELY);
            users.blocked |= is_blocked ? bit(i) : 0;
            users.waiting |= is_waiting ? bit(i) : 0;
            // Library code has other monitors, and what is said of virtual threads differs by
            // release.
            if ((!is_blocked && !is_waiting) || (traits & (USES_LIBRARY | USES_LOCK)) ||
                is_virtual(i) || (state & JVMTI_THREAD_STATE_SUSPENDED)) {
                users.cpu_time = 0;
            }
        }
    }
    return users;
}

static bool is_unchanged(monitor_users before, monitor_users after) {
    return before.cpu_time != 0 && before.cpu_time == after.cpu_time &&
           before.blocked == after.blocked && before.waiting == after.waiting;
}

static void ask_about_usage(const actor *self, jobject monitor, monitor_users users,
                            held_answers *held) {
    jvmtiMonitorUsage usage = {0};
    jthread current = NULL;
    JVMTI(GetCurrentThread, &current);
    jvmtiError result = JVMTI(GetObjectMonitorUsage, monitor, &usage);
    const uint32_t parts[][3] = {
        {ASPECT_OWNER, JNI(self->jni, IsSameObject, usage.owner, current), true},
        {ASPECT_CONTENDERS, freeing((void *)usage.waiters, (uint32_t)usage.waiter_count),
         (uint32_t)__builtin_popcount(users.blocked)},
        {ASPECT_WAITERS, freeing((void *)usage.notify_waiters, (uint32_t)usage.notify_waiter_count),
         (uint32_t)__builtin_popcount(users.waiting)},
    };
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        held->answers[held->count++] = (held_answer){FUNCTION_GetObjectMonitorUsage, parts[i][0],
                                                     result, parts[i][1], parts[i][2]};
    }
    if (agent.capabilities & CAN(OWNED_MONITORS)) {
        jint count = 0;
        jobject *owned = NULL;
        result = JVMTI(GetOwnedMonitorInfo, NULL, &count, &owned);
        held->answers[held->count++] =
            (held_answer){FUNCTION_GetOwnedMonitorInfo, ASPECT_WHOLE, result,
                          take_count(self, owned, count, monitor), 1};
    }
}

static void ask_about_contender(const actor *self, jobject monitor, jthread thread,
                                held_answers *held) {
    if (agent.capabilities & CAN(CONTENDED_MONITOR)) {
        jobject contended = NULL;
        jvmtiError result = JVMTI(GetCurrentContendedMonitor, thread, &contended);
        held->answers[held->count++] =
            (held_answer){FUNCTION_GetCurrentContendedMonitor, ASPECT_WHOLE, result,
                          JNI(self->jni, IsSameObject, contended, monitor), true};
    }
    if (agent.capabilities & CAN(OWNED_MONITORS)) {
        jint count = 0;
        jvmtiMonitorStackDepthInfo *owned = NULL;
        jvmtiError result = JVMTI(GetOwnedMonitorStackDepthInfo, thread, &count, &owned);
        held->answers[held->count++] =
            (held_answer){FUNCTION_GetOwnedMonitorStackDepthInfo, ASPECT_WHOLE, result,
                          freeing(owned, (uint32_t)count), 0};
    }
}

static void ask_at_rest(actor *self, jobject monitor) {
    enum {
        LOOKS = 12,
        BETWEEN_LOOKS = 150 * 1000,
    };
    monitor_users before = {0};
    monitor_users users = look_at_users(self);
    for (unsigned i = 0; i < LOOKS && !is_unchanged(before, users); i++) {
        dwell(BETWEEN_LOOKS);
        before = users;
        users = look_at_users(self);
    }
    held_answers held = {0};
    ask_about_usage(self, monitor, users, &held);
    for (uint8_t i = 0; i < MAX_WORKERS; i++) {
        if (users.blocked & bit(i)) {
            ask_about_contender(self, monitor, agent.threads[i].thread, &held);
        }
    }
    if (!is_unchanged(before, users) || !is_unchanged(users, look_at_users(self))) {
        return;
    }
    for (const held_answer *each = held.answers; each < held.answers + held.count; each++) {
        self->answered = each->result;
        record_answer(self, each->function, each->aspect, each->given, each->right);
    }
    for (uint8_t i = 0; i < MAX_WORKERS; i++) {
        if (users.blocked & bit(i)) {
            record_note(self, (record){.code = NOTE_BLOCKED, .subject = i});
        }
    }
}

// Another script's calls, or a pause, could put a worker to sleep halfway into the monitor.
static bool may_count(void) {
    unsigned scripts = 0;
    for (uint32_t i = 0; i < agent.plan->script_count; i++) {
        scripts += agent.plan->scripts[i].kind != SCRIPT_SETUP;
    }
    return scripts <= 1 && agent.plan->pause_count == 0 && !plan_uses(agent.plan, OP_CHECK_MONITOR);
}

void op_hold_monitor(actor *self, plan_step step) {
    if (monitor_may_be_entered()) {
        record call = begin_with_locals(self, step);
        monitor_enter(self);
        if (may_count()) {
            ask_at_rest(self, self->monitor);
        }
        monitor_exit(self);
        end_with_locals(self, &call, JVMTI_ERROR_NONE, NULL);
    }
}
