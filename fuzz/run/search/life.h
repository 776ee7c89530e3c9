// One JVM's life in a job.
#pragma once

#include "fuzz/run/search/trial_context.h"

typedef struct {
    campaign *run;
    uint64_t random;
    unsigned lives;
    bool is_relieved; // another job has taken this one's place
    GError *failure;
} job;

typedef struct {
    trial_context trials;
    job *owner;
    int64_t span;
    bool ended;
} jvm_life;

jvm_life *life_new(job *owner, jdk_state *where);
void life_free(jvm_life *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(jvm_life, life_free)

bool life_goes_on(const jvm_life *self);

// Runs a trial, counts it, and stores what it finds. A failure goes to the job.
void life_run_trial(jvm_life *self, const plan *subject, uint32_t watch);
