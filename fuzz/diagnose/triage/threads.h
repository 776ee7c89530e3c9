// One thread of a dump, and how likely it is to be the one that is stuck.
#pragma once

#include "fuzz/diagnose/triage/failure.h"

// The last is the likeliest.
typedef enum {
    OF_THE_JDK,
    IDLES,   // it awaits work, another thread's end, or a time
    WAITS,   // for a notification, a permit or input
    BLOCKED, // on a lock
    RUNS,
    IN_USERS_NATIVE_METHOD,
    HOLDS_WANTED_LOCK,
    SUSPENDED,
    IN_VM_OPERATION,
    IN_JVMTI_CALL,
    DEADLOCKED,
} relevance;

typedef struct {
    uint64_t line; // of its header
    GString *excerpt;
    GPtrArray *functions; // native, innermost first
    GPtrArray *locks;     // that it holds
    char *wanted_lock;
    char *awaited_lock; // which it has let go of to wait
    char *place;        // its innermost Java frame of the user's
    unsigned java_frames;
    unsigned users_frames;
    relevance activity; // as far as its state and its frames down to `place` have shown
    bool is_main;
} dumped_thread;

// NULL unless the line is a thread's header.
dumped_thread *thread_start(const char *text, uint64_t line);
void thread_free(dumped_thread *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dumped_thread, thread_free)

// False if the line is no part of the thread.
bool thread_read(dumped_thread *self, const char *text);

relevance thread_relevance(const dumped_thread *self);

failure *thread_failure(const dumped_thread *self, relevance rank);
