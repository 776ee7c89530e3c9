// Gives a step what it needs if anything is to be judged: events, behaviours and other workers.
#pragma once

#include "fuzz/plan/generate/composer.h"

// Mostly, but not always. `self_worker` is the worker that is current or suspended.
void accompany_step(composer *self, plan_step step, uint8_t self_worker);

// Gives a worker that looks at others one that keeps unmounting, and older threads their events.
void accompany_workers(composer *self);

// Makes it likely that a thread sends the event.
void accompany_event(composer *self, event_id event, uint8_t thread);

// Makes sure that the thread, or some worker, has one of these behaviours.
void accompany_with_behaviour(composer *self, uint8_t thread, wide_set choices);

// Has the worker run library code alone, beside a thread whose locks it may take.
void accompany_in_library(composer *self, uint8_t thread);

// For a step that switches the event itself: all that it needs but the enabling.
void accompany_without_event(composer *self, plan_step step, event_id event);

// Gives behaviours to the workers of a small plan that its steps have left without, and adds the
// workers that those need.
void accompany_small_plan(composer *self);
