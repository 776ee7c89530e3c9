#include "agents/controller/visits.h"

#include "agents/controller/java.h"
#include "agents/controller/timing.h"

// The callbacks that are using each actor.
static struct {
    alignas(64) atomic_int count;
} visitors[ACTOR_COUNT];

// The coordinator clears `open` and then reads `visitors`, so one of the two sees the other.
static actor *visit(unsigned index) {
    visitors[index].count++;
    if (agent.open) {
        return &agent.actors[index];
    }
    visitors[index].count--;
    return NULL;
}

// JVMTI's thread-local storage would be simpler, but it makes HotSpot create a thread's JVMTI
// state, and some races need a thread that has none.
actor *visit_begin(JNIEnv *jni, jthread thread) {
    // A thread that is attaching sends events before it has an object.
    jlong id = thread == NULL ? 0 : JNI(jni, GetLongField, thread, java.thread_id);
    for (unsigned i = 0; i < ACTOR_COUNT && id != 0; i++) {
        if (agent.followed_ids[i] == id) {
            actor *host = visit(i);
            if (host != NULL && agent.followed_ids[i] != id) {
                visit_end(host);
                return NULL;
            }
            if (host != NULL) {
                host->jni = jni;
            }
            return host;
        }
    }
    return NULL;
}

actor *visit_anonymously(void) {
    return visit(ACTOR_OTHER);
}

void visit_end(actor *self) {
    visitors[self->index].count--;
}

bool is_in_callback(uint8_t worker) {
    return visitors[worker].count > 0;
}

void visits_close(void) {
    agent.open = false;
    for (unsigned i = 0; i < ACTOR_COUNT; i++) {
        agent.followed_ids[i] = 0;
        for (patience wait = patience_of(UINT64_MAX); visitors[i].count > 0;) {
            patience_left(&wait);
        }
    }
}
