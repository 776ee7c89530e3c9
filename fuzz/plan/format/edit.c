#include "fuzz/plan/format/edit.h"

#include <string.h>

void script_insert_step(plan_script *script, uint32_t index, plan_step step) {
    if (script->step_count < MAX_STEPS) {
        memmove(&script->steps[index + 1], &script->steps[index],
                (script->step_count++ - index) * sizeof step);
        script->steps[index] = step;
    }
}

void script_remove_steps(plan_script *script, uint32_t index, uint32_t count) {
    script->step_count -= count;
    memmove(&script->steps[index], &script->steps[index + count],
            (script->step_count - index) * sizeof(plan_step));
}

void plan_remove_script(plan *self, uint32_t index) {
    memmove(&self->scripts[index], &self->scripts[index + 1],
            (--self->script_count - index) * sizeof(plan_script));
}

void plan_remove_pause(plan *self, uint32_t index) {
    memmove(&self->pauses[index], &self->pauses[index + 1],
            (--self->pause_count - index) * sizeof(plan_pause));
    for (plan_pause *pause = self->pauses; pause < self->pauses + self->pause_count; pause++) {
        if (pause->after > index) {
            pause->after = pause->after == index + 1 ? 0 : pause->after - 1;
        }
    }
}

void plan_remove_worker(plan *self, uint32_t index) {
    memmove(&self->workers[index], &self->workers[index + 1],
            (--self->worker_count - index) * sizeof(plan_worker));
    for (plan_script *script = self->scripts; script < self->scripts + self->script_count;
         script++) {
        for (uint32_t i = script->step_count; i-- > 0;) {
            plan_step *step = &script->steps[i];
            if (step->thread == index) {
                script_remove_steps(script, i, 1);
            } else if (step->thread > index && step->thread < FIRST_CARRIER) {
                step->thread--;
            }
        }
    }
}

void plan_remove_empty_scripts(plan *self) {
    for (uint32_t i = self->script_count; i-- > 0;) {
        if (self->scripts[i].step_count == 0) {
            plan_remove_script(self, i);
        }
    }
}

uint32_t plan_step_count(const plan *self) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->script_count; i++) {
        count += self->scripts[i].step_count;
    }
    return count;
}
