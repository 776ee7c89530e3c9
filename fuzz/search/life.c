#include "fuzz/search/life.h"

#include "fuzz/plan/random.h"
#include "fuzz/search/harvest.h"

static void ask_for_relief(void *owner) {
    job *self = owner;
    self->is_relieved =
        self->is_relieved || campaign_relieve(self->run, random_next(&self->random));
}

jvm_life *life_new(job *owner, territory *where) {
    jvm_life *self = g_new0(jvm_life, 1);
    workbench_open(&self->bench, owner->run, where, random_next(&owner->random));
    // Two runs of the user's command at once might get in each other's way.
    self->bench.runner->before_long_wait =
        owner->run->options.runner.extras.command == NULL ? ask_for_relief : NULL;
    self->bench.runner->listener = self->owner = owner;
    return self;
}

void life_free(jvm_life *self) {
    workbench_close(&self->bench);
    g_free(self);
}

bool life_goes_on(const jvm_life *self) {
    return !self->ended && !self->owner->is_relieved &&
           runner_age(self->bench.runner) < self->span && !campaign_is_over(self->bench.run);
}

void life_run_trial(jvm_life *self, const plan *subject, uint32_t watch) {
    GError **failure = &self->owner->failure;
    self->ended = *failure != NULL || !workbench_trial(&self->bench, subject, watch, failure) ||
                  !harvest_trial(&self->bench, failure) || self->bench.runner->jvm_is_spent;
}
