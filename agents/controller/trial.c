#include "agents/controller/trial.h"

#include "agents/controller/attach.h"
#include "agents/controller/bystander.h"
#include "agents/controller/cleanup.h"
#include "agents/controller/cores.h"
#include "agents/controller/events.h"
#include "agents/controller/java.h"
#include "agents/controller/methods.h"
#include "agents/controller/native_threads.h"
#include "agents/controller/operations.h"
#include "agents/controller/program_threads.h"
#include "agents/controller/record.h"
#include "agents/controller/scripts.h"
#include "agents/controller/shared_monitor.h"
#include "agents/controller/suspension.h"
#include "agents/controller/timing.h"
#include "agents/controller/visits.h"
#include "agents/controller/workers.h"
#include "agents/pause/pause.h"

#include <unistd.h>

enum {
    LONGEST_TRIAL = 10 * 1000 * 1000,
    OVERTIME = 2 * 1000 * 1000, // for the last round of a trial that has a time limit
    NO_SCRIPT = MAX_SCRIPTS,    // the thread is to end
};

// The controllers' threads last as long as the JVM, and sleep between trials.
typedef struct {
    actor *self;
    uint32_t script;
    sem_t go;
} controller_thread;

static controller_thread controllers[MAX_CONTROLLERS];

static sem_t controller_done;

// Rounds end early rather than let one slow plan take the run, or overflow the trace.
static bool may_go_on(void) {
    return clock_now() < agent.deadline && !agent.shared->is_exiting &&
           agent.shared->trace.cursor < TRACE_CAPACITY / 4;
}

static void run_rounds(actor *self, uint32_t script, uint32_t rounds) {
    for (self->round = 0; self->round < rounds && (self->round == 0 || may_go_on());
         self->round++) {
        script_run(self, script);
    }
    monitor_exit(self);
    suspension_release_all(self);
}

static void *run_controller(void *argument) {
    controller_thread *thread = argument;
    JNIEnv *jni = native_thread_attach("controller");
    do {
        sem_post(&controller_done);
        semaphore_take(&thread->go);
        if (thread->script == NO_SCRIPT) {
            break;
        }
        thread->self->jni = jni;
        agent.shared->actors[thread->self->index].tid = gettid();
        if (thread->self->index == FIRST_CONTROLLER) {
            cores_pin_controller();
        }
        run_rounds(thread->self, thread->script, agent.plan->rounds);
    } while (!agent.plan->exits);
    // HotSpot delays its exit by 300 ms for an attached thread that stays in native code.
    (*agent.vm)->DetachCurrentThread(agent.vm);
    sem_post(&controller_done);
    return NULL;
}

static void start_controller(unsigned index) {
    if (controllers[index].self != NULL) {
        return;
    }
    if (index == 0) {
        sem_init(&controller_done, 0, 0);
    }
    controllers[index].self = &agent.actors[FIRST_CONTROLLER + index];
    sem_init(&controllers[index].go, 0, 0);
    native_thread_start(run_controller, &controllers[index]);
    semaphore_take(&controller_done);
}

void trial_start_controllers(void) {
    for (unsigned i = 0; i < MAX_CONTROLLERS; i++) {
        start_controller(i);
    }
}

void trial_end_controllers(void) {
    for (unsigned i = 0; i < MAX_CONTROLLERS; i++) {
        controllers[i].script = NO_SCRIPT;
        sem_post(&controllers[i].go);
        semaphore_take(&controller_done);
    }
}

static void run_controllers(void) {
    unsigned count = 0;
    for (uint32_t i = 0; i < agent.plan->script_count; i++) {
        if (agent.plan->scripts[i].kind == SCRIPT_CONTROLLER) {
            start_controller(count);
            controllers[count++].script = i;
        }
    }
    while (agent.plan->exits && count < MAX_CONTROLLERS && controllers[count].self != NULL) {
        controllers[count++].script = NO_SCRIPT;
    }
    agent.deadline =
        clock_now() + (agent.shared->time_limit != 0 ? agent.shared->time_limit : LONGEST_TRIAL);
    agent.shared->pauses.deadline = agent.shared->time_limit != 0 ? agent.deadline + OVERTIME : 0;
    for (unsigned i = 0; i < count; i++) {
        sem_post(&controllers[i].go);
    }
    workers_let_run();
    for (unsigned i = 0; i < count; i++) {
        cores_wait_awake(&controller_done);
    }
}

void trial_prepare_jvm(JNIEnv *jni) {
    agent.actors[ACTOR_COORDINATOR].jni = jni;
    agent.shared->actors[ACTOR_COORDINATOR].tid = gettid();
    java_bind(jni);
    if (agent.in_program) {
        return;
    }
    jobject current = java_call_static(jni, JNI(jni, FindClass, "java/lang/Thread"),
                                       "currentThread", "()Ljava/lang/Thread;")
                          .l;
    agent.coordinator_id = JNI(jni, GetLongField, current, java.thread_id);
    workers_fill_reserve(jni);
}

static void attach_controller(actor *coordinator) {
    char path[PATH_MAX];
    agent_path(NULL, path);
    int result = attach_load(path, "");
    if (result != JNI_OK || agent.jvmti == NULL) {
        agent_fail("attaching the controller gave %d", result);
    }
    record_note(coordinator, (record){.code = NOTE_ATTACHED, .subject = THREAD_NONE});
    op_attach_agent(coordinator, (plan_step){.operation = OP_ATTACH_AGENT, .thread = THREAD_NONE});
    pause_arm(); // for the functions of those agents
}

// What needs both JVMTI and the scenario's classes.
static void meet_scenario(JNIEnv *jni) {
    enum {
        BYTES_PER_SAMPLE = 16 * 1024
    };
    static bool met;
    if (met) {
        return;
    }
    met = true;
    java_call_static(jni, java.upcall, "fromCallback", "(I)I", 0);
    methods_learn(jni, java.worker, METHOD_LAPS);
    methods_learn(jni, java.upcall, METHOD_SCENARIO | METHOD_UPCALL);
    if (agent.capabilities & CAN(FIELD_WRITES)) {
        jfieldID field = JNI(jni, GetFieldID, java.worker, "watched", "Ljava/lang/Object;");
        agent_require(JVMTI(SetFieldModificationWatch, java.worker, field),
                      "SetFieldModificationWatch");
    }
    if (agent.capabilities & CAN(ALLOCATIONS)) {
        agent_require(JVMTI(SetHeapSamplingInterval, BYTES_PER_SAMPLE), "SetHeapSamplingInterval");
    }
}

static void assemble_workers(actor *coordinator) {
    cores_prepare_trial();
    workers_create(coordinator);
    if (agent.jvmti == NULL) {
        attach_controller(coordinator);
    }
    meet_scenario(coordinator->jni);
    workers_describe(coordinator);
}

// False if the user's program has no thread for the plan.
static bool set_up(actor *coordinator) {
    JNIEnv *jni = coordinator->jni;
    for (unsigned i = 0; i < ACTOR_COUNT; i++) {
        agent.actors[i] = (actor){.index = (uint8_t)i, .event = NO_EVENT};
    }
    coordinator->jni = jni;
    for (unsigned i = 0; i < THREAD_COUNT; i++) {
        agent.threads[i] = (thread_slot){.owner = NOBODY};
    }
    agent.stops_sent = 0;
    agent.closing = false;
    if (agent.in_program) {
        methods_make_room();
    }
    agent.open = true;
    if (!agent.in_program) {
        assemble_workers(coordinator);
    } else if (!program_threads_choose(coordinator)) {
        return false;
    }
    for (uint32_t i = 0; i < agent.plan->script_count; i++) {
        if (agent.plan->scripts[i].kind == SCRIPT_SETUP) {
            run_rounds(coordinator, i, 1);
        }
    }
    return true;
}

static void clean_up(actor *coordinator) {
    enum {
        DELAY_BY_TRAPS = 500 * 1000
    };
    // Workers that are watched come late to where the steps would have met them.
    dwell(agent.shared->pauses.watch > WATCH_ONCE ? DELAY_BY_TRAPS : 0);
    // No operation is left for a pause to race with.
    agent.shared->pauses.rules_ended = true;
    events_calm(coordinator);
    (agent.in_program ? program_threads_release : workers_end)(coordinator);
    // Workers may still run in a tainted JVM, which is therefore given up as it is.
    if (agent.tainted) {
        agent.shared->spent = true;
        methods_describe_new(coordinator->jni);
        return;
    }
    events_reset(coordinator);
    visits_close();
    cleanup_run(coordinator);
    workers_forget(coordinator);
    methods_describe_new(coordinator->jni);
}

bool trial_run(void) {
    enum {
        LOCAL_REFERENCES = 512
    };
    actor *coordinator = &agent.actors[ACTOR_COORDINATOR];
    JNI(coordinator->jni, PushLocalFrame, LOCAL_REFERENCES);
    if (set_up(coordinator)) {
        run_controllers();
    }
    agent.closing = true;
    suspension_drain(coordinator);
    bool exits = agent.plan->exits && !agent.tainted;
    if (exits) {
        bystander_dismiss();
        attach_at_exit();
        methods_describe_new(coordinator->jni);
        record_note(
            coordinator,
            (record){.code = NOTE_EXITING, .subject = THREAD_NONE, .value = agent.probes_attached});
    } else {
        clean_up(coordinator);
    }
    JNI(coordinator->jni, PopLocalFrame, NULL);
    return !exits;
}
