#include "agents/controller/program_threads.h"

#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/queries.h"
#include "agents/controller/record.h"
#include "agents/controller/stack.h"
#include "agents/controller/steps.h"
#include "agents/controller/suspension.h"
#include "fuzz/plan/format/random.h"

#include <string.h>

enum {
    YOUNG_THREADS = 32,
    MOST_CANDIDATES = 1024,
    RANK_IDLE = 1,
    RANK_YOUNG,
    RANK_BUSY,
};

// The latest to start, by kind, as weak references. JVM TI has no list of virtual threads.
static _Atomic(jweak) young_threads[2][YOUNG_THREADS];

typedef struct {
    jthread thread;
    bool is_virtual;
    uint8_t rank; // 0 once it has been tried
} candidate;

typedef struct {
    unsigned count;
    candidate all[MOST_CANDIDATES];
} candidates;

void program_threads_prepare(void) {
    JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_THREAD_START, NULL);
    if (agent.capabilities & CAN(VIRTUAL_THREADS)) {
        JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_VIRTUAL_THREAD_START, NULL);
    }
}

static void keep_young(JNIEnv *jni, _Atomic(jweak) *place, jweak thread) {
    jweak older = atomic_exchange(place, thread);
    if (older != NULL) {
        JNI(jni, DeleteWeakGlobalRef, older);
    }
}

void program_threads_note_start(JNIEnv *jni, jthread thread, bool is_virtual) {
    static atomic_uint starts[2];
    if (is_virtual && !agent.shared->has_virtual_threads) {
        agent.shared->has_virtual_threads = true;
    }
    keep_young(jni, &young_threads[is_virtual][starts[is_virtual]++ % YOUNG_THREADS],
               JNI(jni, NewWeakGlobalRef, thread));
}

static bool add_candidate(candidates *list, jthread thread, bool is_virtual, uint8_t least_rank) {
    jint state = 0;
    if (thread == NULL || list->count == MOST_CANDIDATES ||
        JVMTI(GetThreadState, thread, &state) != JVMTI_ERROR_NONE ||
        !(state & JVMTI_THREAD_STATE_ALIVE)) {
        return false;
    }
    bool is_busy = (state & (JVMTI_THREAD_STATE_RUNNABLE | JVMTI_THREAD_STATE_IN_NATIVE)) ==
                   JVMTI_THREAD_STATE_RUNNABLE;
    list->all[list->count++] = (candidate){thread, is_virtual, is_busy ? RANK_BUSY : least_rank};
    return true;
}

// FindClass would initialize the class, perhaps before the program has set its properties.
static bool is_carrier_thread(JNIEnv *jni, jthread thread) {
    static jclass carriers;
    if (carriers == NULL && agent.shared->has_virtual_threads) {
        jclass type = JNI(jni, GetObjectClass, thread);
        char *name = NULL;
        JVMTI(GetClassSignature, type, &name, NULL);
        if (name != NULL && strcmp(name, "Ljdk/internal/misc/CarrierThread;") == 0) {
            carriers = JNI(jni, NewGlobalRef, type);
        }
        JVMTI(Deallocate, (uint8_t *)name);
        JNI(jni, DeleteLocalRef, type);
    }
    return carriers != NULL && JNI(jni, IsInstanceOf, thread, carriers);
}

static void list_live_threads(JNIEnv *jni, candidates *list, uint64_t *random) {
    jint count = 0;
    jthread *threads = NULL;
    JVMTI(GetAllThreads, &count, &threads);
    JNI(jni, EnsureLocalCapacity, count + MOST_CANDIDATES);
    unsigned next_carrier = FIRST_CARRIER;
    for (jint i = 0, first = (jint)random_below(random, (uint32_t)count); i < count; i++) {
        jthread thread = threads[(first + i) % count];
        if (!is_carrier_thread(jni, thread)) {
            add_candidate(list, thread, false, RANK_IDLE);
            continue;
        }
        add_candidate(list, mounted_on(thread), true, RANK_BUSY);
        if (next_carrier < THREAD_COUNT) {
            agent.threads[next_carrier++].thread = JNI(jni, NewGlobalRef, thread);
        }
    }
    JVMTI(Deallocate, (uint8_t *)threads);
}

// A reference is out of its place while it is read, so that no thread that starts deletes it.
static void list_young_threads(JNIEnv *jni, candidates *list) {
    for (unsigned i = 0; i < 2 * YOUNG_THREADS; i++) {
        bool is_virtual = i >= YOUNG_THREADS;
        _Atomic(jweak) *place = &young_threads[is_virtual][i % YOUNG_THREADS];
        jweak weak = atomic_exchange(place, NULL);
        jthread thread = weak == NULL ? NULL : JNI(jni, NewLocalRef, weak);
        if (thread != NULL && (is_virtual || !is_carrier_thread(jni, thread)) &&
            add_candidate(list, thread, is_virtual, RANK_YOUNG) && is_virtual) {
            keep_young(jni, place, weak);
        } else if (weak != NULL) {
            JNI(jni, DeleteWeakGlobalRef, weak);
        }
    }
}

// Mostly a thread that runs, since most races need one.
static candidate *draw(candidates *list, bool is_virtual, uint64_t *random) {
    enum {
        ANY_ONE_IN = 8
    };
    uint8_t enough =
        random_one_in(random, ANY_ONE_IN) ? RANK_IDLE + random_below(random, 2) : RANK_BUSY;
    candidate *chosen = NULL;
    uint8_t best = RANK_IDLE;
    unsigned rivals = 0;
    for (candidate *each = list->all; each < list->all + list->count; each++) {
        uint8_t rank = each->rank < enough ? each->rank : enough;
        if (each->is_virtual == is_virtual && rank >= best) {
            rivals = rank > best ? 1 : rivals + 1;
            best = rank;
            chosen = random_one_in(random, rivals) ? each : chosen;
        }
    }
    return chosen;
}

// The harness's own threads, and those of other agents, have no frames.
static bool can_serve(JNIEnv *jni, jthread thread) {
    jlong id = JNI(jni, GetLongField, thread, java.thread_id);
    for (unsigned i = 0; i < MAX_WORKERS; i++) {
        if (agent.followed_ids[i] == id) {
            return false;
        }
    }
    // GetFrameCount would crash some releases if the thread is ending.
    jint frames = 0;
    return JVMTI(GetStackTrace, thread, 0, 1, &(jvmtiFrameInfo){}, &frames) == JVMTI_ERROR_NONE &&
           frames > 0;
}

// A thread that is seen in its own code once its end event is enabled has that event still to come.
static void enlist(actor *coordinator, uint8_t index, jthread thread) {
    thread_slot *slot = &agent.threads[index];
    slot->thread = JNI(coordinator->jni, NewGlobalRef, thread);
    slot->started = true;
    agent.followed_ids[index] = JNI(coordinator->jni, GetLongField, thread, java.thread_id);
    step_run(
        coordinator, op_enable,
        (plan_step){OP_ENABLE, index, is_virtual(index) ? EVENT_VIRTUAL_END : EVENT_THREAD_END, 0});
    stack frames = {};
    stack_read(coordinator, index, &frames);
    if (frames.count > frames.base) {
        record_note(coordinator, (record){.code = NOTE_BEGAN, .subject = index});
    } else {
        slot->finished = true;
    }
}

bool program_threads_choose(actor *coordinator) {
    static candidates list;
    static uint64_t random;
    JNIEnv *jni = coordinator->jni;
    list.count = 0;
    list_live_threads(jni, &list, &random);
    list_young_threads(jni, &list);
    if (agent.shared->has_virtual_threads) {
        record_note(coordinator, (record){.code = NOTE_VIRTUAL_THREADS, .subject = THREAD_NONE});
    }
    bool has_any = false;
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        for (candidate *next; agent.threads[i].thread == NULL &&
                              (next = draw(&list, is_virtual(i), &random)) != NULL;) {
            next->rank = 0;
            if (can_serve(jni, next->thread)) {
                enlist(coordinator, i, next->thread);
                has_any = true;
            }
        }
    }
    return has_any;
}

void program_threads_release(actor *coordinator) {
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        const thread_slot *slot = &agent.threads[i];
        jint state = 0;
        if (slot->thread == NULL ||
            JVMTI(GetThreadState, slot->thread, &state) != JVMTI_ERROR_NONE) {
            continue;
        }
        if (state & JVMTI_THREAD_STATE_TERMINATED) {
            record_note(coordinator, (record){.code = NOTE_JOINED, .subject = i});
        } else if (slot->has_requests && release_has(agent.release, RELEASE_CLEAR_FRAME_POPS)) {
            step_run(coordinator, op_suspend, (plan_step){.operation = OP_SUSPEND, .thread = i});
            step_run(coordinator, op_clear_frame_pops,
                     (plan_step){.operation = OP_CLEAR_FRAME_POPS, .thread = i});
            suspension_release_all(coordinator);
        }
    }
}
