// Shares few cores among a trial's threads. Left alone, the kernel tends to put a thread on the
// core of the one that woke it, and each round of a race then waits for a time slice to end.
#pragma once

#include <semaphore.h>

// Call it before a trial's threads run. In most trials it keeps one core clear of workers.
void cores_prepare_trial(void);

// Moves the calling thread to the core that is kept clear, and leaves it free to move on.
void cores_pin_controller(void);

// Keeps the calling thread off that core.
void cores_pin_worker(void);

// Takes the semaphore. Meanwhile it keeps the workers' core awake, where they have only one.
void cores_wait_awake(sem_t *semaphore);
