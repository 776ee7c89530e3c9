#include "agents/controller/workers.h"

#include "agents/controller/breakpoint.h"
#include "agents/controller/cores.h"
#include "agents/controller/java.h"
#include "agents/controller/methods.h"
#include "agents/controller/native_threads.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/timing.h"

#include <stdio.h>
#include <unistd.h>

// One instance of each behaviour that this JVM has met.
static struct {
    jobject instance;
    jclass type;
    bool described;
} behaviour_classes[BEHAVIOUR_COUNT];

// Busy workers would slow the creation of the others, so all wait here until the trial is set up.
static struct {
    pthread_mutex_t lock;
    pthread_cond_t opened;
    bool is_open;
} start_gate = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false};

static bool virtual_threads_prepared;

static void prepare_virtual_threads(JNIEnv *jni) {
    if (virtual_threads_prepared) {
        return;
    }
    virtual_threads_prepared = true;
    jobject builder = java_call_static(jni, JNI(jni, FindClass, "java/lang/Thread"), "ofVirtual",
                                       "()Ljava/lang/Thread$Builder$OfVirtual;")
                          .l;
    jobject factory =
        java_call(jni, builder, "factory", "()Ljava/util/concurrent/ThreadFactory;").l;
    jfieldID field = JNI(jni, GetStaticFieldID, java.shared, "virtualThreads",
                         "Ljava/util/concurrent/ThreadFactory;");
    JNI(jni, SetStaticObjectField, java.shared, field, factory);
}

static jclass standby_class(JNIEnv *jni) {
    return JNI(jni, FindClass, "jvmtifuzz/Standby");
}

void workers_fill_reserve(JNIEnv *jni) {
    if (agent.plan->jvm.reserve > 0) {
        prepare_virtual_threads(jni);
        java_call_static(jni, standby_class(jni), "fillReserve", "(I)V", agent.plan->jvm.reserve);
    }
}

static jobject behaviour_instance(JNIEnv *jni, unsigned id) {
    if (behaviour_classes[id].instance == NULL) {
        jclass type = behaviour_classes[id].type = java_class(jni, behaviour_rows[id].class_name);
        jobject instance = JNI(jni, NewObject, type, JNI(jni, GetMethodID, type, "<init>", "()V"));
        java_require(jni, behaviour_rows[id].class_name);
        java_call_static(jni, java.shared, "warmUp", "(Ljvmtifuzz/Behaviour;)V", instance);
        behaviour_classes[id].instance = JNI(jni, NewGlobalRef, instance);
    }
    return behaviour_classes[id].instance;
}

static jobject new_worker(JNIEnv *jni, uint8_t index) {
    const plan_worker *wanted = &agent.plan->workers[index];
    wide_set program = worker_program(wanted);
    jobjectArray behaviours =
        JNI(jni, NewObjectArray, (jsize)set_size(program), java.behaviour, NULL);
    jsize count = 0;
    for (unsigned id = 0; id < BEHAVIOUR_COUNT; id++) {
        if (program & MEMBER(id)) {
            jobject instance = behaviour_instance(jni, id);
            JNI(jni, SetObjectArrayElement, behaviours, count++, instance);
        }
    }
    if (wanted->is_virtual) {
        prepare_virtual_threads(jni);
    }
    jobject worker =
        JNI(jni, NewObject, java.worker, java.new_worker, (jint)index, (jboolean)wanted->is_virtual,
            behaviours, (jint)wanted->laps, (jint)wanted->seed);
    java_require(jni, "creating a worker");
    if (wanted->begins == BEGINS_PARKED || wanted->begins == BEGINS_RESERVED) {
        java_call(jni, worker, "prepareParked", "(Z)V", wanted->begins == BEGINS_RESERVED);
    } else {
        java_call(jni, worker, "prepareUnstarted", "()V");
    }
    return worker;
}

// Another worker's callback may own it for a moment.
static void start_worker(actor *coordinator, uint8_t index) {
    patience wait = patience_of(UINT64_MAX);
    do {
        op_start(coordinator, (plan_step){.operation = OP_START, .thread = index});
    } while (!agent.threads[index].started && !agent.tainted && patience_left(&wait));
}

void workers_create(actor *coordinator) {
    JNIEnv *jni = coordinator->jni;
    start_gate.is_open = false;
    jobjectArray workers =
        JNI(jni, NewObjectArray, (jsize)agent.plan->worker_count, java.worker, NULL);
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        thread_slot *slot = &agent.threads[i];
        slot->worker = JNI(jni, NewGlobalRef, new_worker(jni, i));
        slot->thread = JNI(jni, NewGlobalRef, JNI(jni, GetObjectField, slot->worker, java.thread));
        agent.followed_ids[i] = JNI(jni, GetLongField, slot->thread, java.thread_id);
        JNI(jni, SetObjectArrayElement, workers, i, slot->worker);
    }
    java_call_static(jni, java.shared, "open", "([Ljvmtifuzz/Worker;)V", workers);
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        if (agent.plan->workers[i].begins == BEGINS_RUNNING) {
            start_worker(coordinator, i);
        }
    }
    if (agent.plan->jvm.reserve > 0 &&
        java_call_static(jni, standby_class(jni), "reserveLeft", "()I").i == 0) {
        agent.shared->spent = true;
    }
}

static void find_carriers(JNIEnv *jni) {
    jclass carrier = JNI(jni, FindClass, "jdk/internal/misc/CarrierThread");
    if (carrier == NULL) {
        JNI(jni, ExceptionClear);
        return;
    }
    jint count = 0;
    jthread *threads = NULL;
    agent_require(JVMTI(GetAllThreads, &count, &threads), "GetAllThreads");
    unsigned next = FIRST_CARRIER;
    for (jint i = 0; i < count; i++) {
        if (next < THREAD_COUNT && JNI(jni, IsInstanceOf, threads[i], carrier)) {
            agent.threads[next++].thread = JNI(jni, NewGlobalRef, threads[i]);
        }
        JNI(jni, DeleteLocalRef, threads[i]);
    }
    JVMTI(Deallocate, (uint8_t *)threads);
}

static void describe_scheduler(JNIEnv *jni) {
    static bool described;
    if (virtual_threads_prepared && !described &&
        (agent.capabilities &
         (CAN(FRAME_POP) | CAN(POP_FRAME) | CAN(EARLY_RETURN) | CAN(LOCALS)))) {
        described = true;
        methods_learn(jni, JNI(jni, FindClass, "java/lang/VirtualThread"), METHOD_SCHEDULER);
        methods_learn(jni, JNI(jni, FindClass, "jdk/internal/vm/Continuation"), METHOD_SCHEDULER);
    }
}

static uint16_t traits_of_methods(behaviour_id id) {
    uint32_t traits = behaviour_rows[id].traits;
    bool counts = (traits & (USES_LIBRARY | USES_SCHEDULER | USES_MONITOR)) && !(traits & IS_SCOPE);
    // How the user's code behaves is not known, nor therefore how the method around it does.
    return id == BEHAVIOUR_SCENARIO ? 0 : METHOD_SCENARIO | (counts ? METHOD_COUNTED : 0);
}

void workers_describe(actor *coordinator) {
    describe_scheduler(coordinator->jni);
    for (unsigned id = 0; id < BEHAVIOUR_COUNT; id++) {
        if (behaviour_classes[id].instance != NULL && !behaviour_classes[id].described) {
            behaviour_classes[id].described = true;
            JNIEnv *jni = coordinator->jni;
            for (jclass type = behaviour_classes[id].type;
                 !JNI(jni, IsSameObject, type, java.behaviour);
                 type = JNI(jni, GetSuperclass, type)) {
                methods_learn(jni, type, traits_of_methods(id));
            }
            if (id == BEHAVIOUR_DEBUGGEE) {
                breakpoint_locate(jni, behaviour_classes[id].type);
            }
        }
    }
    if (plan_names_carrier(agent.plan) ||
        (virtual_threads_prepared && plan_uses(agent.plan, OP_GET_ALL_STACKS))) {
        find_carriers(coordinator->jni);
    }
}

jclass workers_class_of(behaviour_id behaviour) {
    return behaviour_classes[behaviour].type;
}

void workers_let_run(void) {
    pthread_mutex_lock(&start_gate.lock);
    start_gate.is_open = true;
    pthread_cond_broadcast(&start_gate.opened);
    pthread_mutex_unlock(&start_gate.lock);
}

// A thread dump leaves unmounted virtual threads out.
static void print_stack(uint8_t worker) {
    enum {
        MOST_FRAMES = 32
    };
    jvmtiFrameInfo frames[MOST_FRAMES];
    jint count = 0;
    JVMTI(GetStackTrace, agent.threads[worker].thread, 0, MOST_FRAMES, frames, &count);
    (void)fprintf(stderr, "w%u (virtual) has not ended:\n", worker);
    for (jint i = 0; i < count; i++) {
        char *name = NULL;
        JVMTI(GetMethodName, frames[i].method, &name, NULL, NULL);
        (void)fprintf(stderr, "\tat %s:%d\n", name == NULL ? "?" : name, (int)frames[i].location);
        JVMTI(Deallocate, (uint8_t *)name);
    }
}

static void note_stuck_workers(actor *coordinator, uint8_t first) {
    uint32_t stuck = 0;
    for (uint8_t i = first; i < agent.plan->worker_count; i++) {
        jint state = 0;
        JVMTI(GetThreadState, agent.threads[i].thread, &state);
        if (state & JVMTI_THREAD_STATE_ALIVE) {
            record_note(coordinator,
                        (record){.code = NOTE_STUCK, .subject = i, .state = (uint32_t)state});
            stuck |= bit(i);
        }
    }
    for (uint8_t i = first; i < agent.plan->worker_count; i++) {
        if ((stuck & bit(i)) && is_virtual(i)) {
            print_stack(i);
        }
    }
}

// It makes no record while it waits, so the driver sees a worker that never ends as a hang.
static void join_worker(actor *coordinator, uint8_t index) {
    enum {
        JOINS_UNTIL_STUCK = 200
    };
    JNIEnv *jni = coordinator->jni;
    patience wait = patience_of(UINT64_MAX);
    for (unsigned joins = 0; !JNI(jni, CallBooleanMethod, agent.threads[index].worker, java.join,
                                  (jboolean)(joins <= JOINS_UNTIL_STUCK));
         joins++) {
        java_require(jni, "joining a worker");
        if (agent.tainted) {
            return;
        }
        if (joins == JOINS_UNTIL_STUCK) {
            note_stuck_workers(coordinator, index);
        } else if (joins > JOINS_UNTIL_STUCK) {
            patience_left(&wait); // where the driver knows that it only polls
        }
    }
    java_require(jni, "joining a worker");
    record_note(coordinator, (record){.code = NOTE_JOINED, .subject = index});
}

void workers_end(actor *coordinator) {
    java_call_static(coordinator->jni, java.shared, "close", "()V");
    wide_set behaviours = 0;
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        behaviours |= agent.plan->workers[i].behaviours;
        if (agent.plan->workers[i].begins != BEGINS_UNSTARTED) {
            start_worker(coordinator, i);
        }
    }
    if (behaviours & (DOES(LONG_WAIT) | DOES(WAIT))) {
        java_call_static(coordinator->jni, java.shared, "wakeWaiters", "()V");
    }
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        if (agent.threads[i].started) {
            join_worker(coordinator, i);
        }
    }
}

void workers_forget(actor *coordinator) {
    for (unsigned i = 0; i < THREAD_COUNT; i++) {
        JNI(coordinator->jni, DeleteGlobalRef, agent.threads[i].thread);
        JNI(coordinator->jni, DeleteGlobalRef, agent.threads[i].worker);
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Agent_began(JNIEnv *, jclass, jint worker) {
    if (!is_worker_slot(worker)) {
        return;
    }
    agent.shared->actors[worker].tid = gettid();
    pthread_getcpuclockid(pthread_self(), &agent.threads[worker].cpu_clock);
    cores_pin_worker();
    pthread_mutex_lock(&start_gate.lock);
    while (!start_gate.is_open) {
        pthread_cond_wait(&start_gate.opened, &start_gate.lock);
    }
    pthread_mutex_unlock(&start_gate.lock);
    record_note(&agent.actors[worker], (record){.code = NOTE_BEGAN, .subject = (uint8_t)worker});
    agent.threads[worker].began = true;
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Agent_finished(JNIEnv *, jclass, jint worker) {
    if (is_worker_slot(worker)) {
        agent.threads[worker].finished = true;
        record_note(&agent.actors[worker],
                    (record){.code = NOTE_FINISHED, .subject = (uint8_t)worker});
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Agent_died(JNIEnv *, jclass, jint worker) {
    agent.tainted = true;
    if (is_worker_slot(worker)) {
        agent.threads[worker].finished = true;
        record_note(&agent.actors[worker], (record){.code = NOTE_DIED, .subject = (uint8_t)worker});
    }
}
