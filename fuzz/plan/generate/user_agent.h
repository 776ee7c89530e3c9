// Plans that race an agent under test.
#pragma once

#include "fuzz/plan/generate/aim.h"

// Several workers that cause many kinds of event, so that they meet in the agent's callbacks.
void user_agent_plan(plan *result, const jvm_settings *settings, uint64_t *random);

// Adds a worker or two of that kind.
void user_agent_crowd(plan *subject, uint64_t *random);

// Keeps only the agent's functions, if it has run any.
void user_agent_focus(aim_list *aims);

// Makes the plan exit while threads are held inside the agent, or while it attaches.
void user_agent_race_exit(plan *subject, const aim_list *aims, uint64_t *random);
