// Crashes that an agent under test may have caused. HotSpot's own report follows frame pointers,
// which such an agent and the C library lack, and an abort on a damaged heap gets none at all.
#pragma once

// Has every crash note the agent's frames, and SIGABRT write a report. Call it once the JVM has its
// signal handlers.
void aborts_report(const void *in_libjvm);
