// Native threads that are attached to the JVM as daemons.
#pragma once

#include "agents/controller/agent.h"

#include <pthread.h>
#include <semaphore.h>

pthread_t native_thread_start(void *(*run)(void *), void *argument);

// Puts later ones into the group of the JVM's own threads, which a program that counts its threads
// leaves out.
void native_threads_hide(JNIEnv *jni);

// Attaches the calling thread.
JNIEnv *native_thread_attach(const char *name);

// False if the kernel still has that thread after a while.
bool native_thread_await_exit(pid_t tid);

// sem_wait, which a signal does not end.
void semaphore_take(sem_t *semaphore);
