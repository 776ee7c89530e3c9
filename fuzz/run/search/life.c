#include "fuzz/run/search/life.h"

#include "fuzz/plan/format/random.h"
#include "fuzz/run/search/record_findings.h"

static void ask_for_relief(void *owner) {
    job *self = owner;
    self->is_relieved =
        self->is_relieved || campaign_relieve(self->run, random_next(&self->random));
}

jvm_life *life_new(job *owner, jdk_state *where) {
    jvm_life *self = g_new0(jvm_life, 1);
    trial_context_open(&self->trials, owner->run, where, random_next(&owner->random));
    // Two runs of the user's command at once might get in each other's way.
    self->trials.runner->before_long_wait =
        owner->run->options.runner.extras.command == NULL ? ask_for_relief : NULL;
    self->trials.runner->listener = self->owner = owner;
    return self;
}

void life_free(jvm_life *self) {
    trial_context_close(&self->trials);
    g_free(self);
}

bool life_goes_on(const jvm_life *self) {
    return !self->ended && !self->owner->is_relieved &&
           runner_age(self->trials.runner) < self->span && !campaign_is_over(self->trials.run);
}

void life_run_trial(jvm_life *self, const plan *subject, uint32_t watch) {
    GError **failure = &self->owner->failure;
    self->ended = *failure != NULL || !trial_context_run(&self->trials, subject, watch, failure) ||
                  !record_findings(&self->trials, failure) || self->trials.runner->jvm_is_spent;
}
