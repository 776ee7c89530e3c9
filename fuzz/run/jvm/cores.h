// Finds a core for each JVM that is confined to one. Any thread may use it.
#pragma once

#include <sched.h>

// Of the allowed cores with the fewest such JVMs, the first from `nearest` on.
int cores_take(const cpu_set_t *allowed, int nearest);

void cores_give_back(int core);
