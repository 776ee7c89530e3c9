// Gives a step what it needs if anything is to be judged: events, behaviours and other workers.
#pragma once

#include "fuzz/generate/compose.h"

// Mostly, but not always. `self_worker` is the worker that is current or suspended.
void accompany_step(composer *self, plan_step step, uint8_t self_worker);

// Gives a worker that looks at others one that keeps unmounting, and older threads their events.
void accompany_workers(composer *self);

// Makes it likely that a thread sends the event.
void accompany_event(composer *self, event_id event, uint8_t thread);

// Makes sure that the thread, or some worker, has one of these behaviours.
void accompany_with_behaviour(composer *self, uint8_t thread, uint32_t choices);

// A suspension that needs nothing of its thread may as well catch it with one of the JDK's locks.
// Returns whether it is to, and so must last until others run into that lock.
bool accompany_suspension(composer *self, uint8_t thread);
