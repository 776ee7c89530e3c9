// The benchmark's baselines: for each target, the least C that makes its calls. Nothing is recorded
// or judged, so no harness can do the same work faster. The agent's option names the target.
#include <jvmti.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    JNIEnv *jni;
    jclass type;
    jfieldID laps;
    jfieldID armings;
    jthread target;
    jobject stop;
} subject;

static jvmtiEnv *jvmti;

// Returns whether the round did its work.
static bool (*run_round)(const subject *);

static const char *probe_library;

// A controller that acts again at once finds a thread that has not moved.
static void await_change(const subject *on, jfieldID counter, jint before) {
    while ((*on->jni)->GetStaticIntField(on->jni, on->type, counter) == before) {
    }
}

static void resume_and_await_lap(const subject *on) {
    jint laps = (*on->jni)->GetStaticIntField(on->jni, on->type, on->laps);
    (*jvmti)->ResumeThread(jvmti, on->target);
    await_change(on, on->laps, laps);
}

static bool frame_pop_round(const subject *on) {
    (*jvmti)->SuspendThread(jvmti, on->target);
    bool accepted = (*jvmti)->NotifyFramePop(jvmti, on->target, 0) == JVMTI_ERROR_NONE;
    resume_and_await_lap(on);
    return accepted;
}

static bool suspend_round(const subject *on) {
    jint state = 0;
    (*jvmti)->SuspendThread(jvmti, on->target);
    (*jvmti)->GetThreadState(jvmti, on->target, &state);
    resume_and_await_lap(on);
    return state & JVMTI_THREAD_STATE_SUSPENDED;
}

static bool stop_round(const subject *on) {
    jint armings = (*on->jni)->GetStaticIntField(on->jni, on->type, on->armings);
    bool accepted = (*jvmti)->StopThread(jvmti, on->target, on->stop) == JVMTI_ERROR_NONE;
    await_change(on, on->armings, accepted ? armings : -1);
    return accepted;
}

static bool attach_round(const subject *) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "/tmp/.java_pid%d", getpid());
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    char reply[256];
    bool answered = listener >= 0 &&
                    connect(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                    dprintf(listener, "1%cload%c%s%ctrue%c0%c", 0, 0, probe_library, 0, 0, 0) > 0 &&
                    recv(listener, reply, sizeof reply, MSG_WAITALL) > 0;
    close(listener);
    return answered;
}

static jint JNICALL visit(jvmtiHeapReferenceKind, const jvmtiHeapReferenceInfo *, jlong, jlong,
                          jlong, jlong *, jlong *, jint, void *) {
    return JVMTI_VISIT_OBJECTS;
}

static bool heap_round(const subject *on) {
    jvmtiHeapCallbacks callbacks = {.heap_reference_callback = visit};
    return (*jvmti)->FollowReferences(jvmti, 0, on->type, NULL, &callbacks, NULL) ==
           JVMTI_ERROR_NONE;
}

static void JNICALL on_frame_pop(jvmtiEnv *, JNIEnv *, jthread, jmethodID, jboolean) {
}

// The option is TARGET,PROBE_LIBRARY.
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    static const struct {
        const char *target;
        bool (*round)(const subject *);
    } loops[] = {{"frame_pop,", frame_pop_round},
                 {"suspend,", suspend_round},
                 {"stop_thread,", stop_round},
                 {"attach,", attach_round},
                 {"heap,", heap_round}};
    (void)reserved;
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++) {
        if (strncmp(options, loops[i].target, strlen(loops[i].target)) == 0) {
            run_round = loops[i].round;
            probe_library = strdup(options + strlen(loops[i].target));
        }
    }
    (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2);
    jvmtiCapabilities wanted = {.can_suspend = 1,
                                .can_signal_thread = 1,
                                .can_tag_objects = 1,
                                .can_generate_frame_pop_events = run_round == frame_pop_round};
    (*jvmti)->SetEventCallbacks(jvmti, &(jvmtiEventCallbacks){.FramePop = on_frame_pop},
                                sizeof(jvmtiEventCallbacks));
    return run_round != NULL && (*jvmti)->AddCapabilities(jvmti, &wanted) == JVMTI_ERROR_NONE
               ? JNI_OK
               : JNI_ERR;
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

JNIEXPORT jdouble JNICALL Java_BareLoop_measure(JNIEnv *jni, jclass type, jthread target,
                                                jobject stop, jdouble seconds) {
    subject on = {jni,
                  type,
                  (*jni)->GetStaticFieldID(jni, type, "laps", "I"),
                  (*jni)->GetStaticFieldID(jni, type, "armings", "I"),
                  target,
                  stop};
    if (run_round == frame_pop_round) {
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_FRAME_POP, target);
    }
    double start = seconds_now();
    double rounds = 0;
    while (seconds_now() - start < seconds) {
        rounds += run_round(&on);
    }
    // The JVM halts next, which would leave its attach socket.
    char socket_path[64];
    (void)snprintf(socket_path, sizeof socket_path, "/tmp/.java_pid%d", getpid());
    unlink(socket_path);
    return rounds / (seconds_now() - start);
}
