#include "agents/controller/ownership.h"

bool thread_claim(const actor *self, uint8_t thread) {
    int owner = NOBODY;
    return agent.threads[thread].thread != NULL &&
           (agent.plan->wild || holds(self, thread) ||
            atomic_compare_exchange_strong(&agent.threads[thread].owner, &owner, self->index));
}

void thread_release(const actor *self, uint8_t thread) {
    if (!holds(self, thread)) {
        agent.threads[thread].owner = NOBODY;
    }
}
