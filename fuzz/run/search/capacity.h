// How much of the machine this process may really use.
#pragma once

// One job for each core, since a JVM waits for much of its time, and no more than the memory
// allows. Affinity and cgroup limits count.
unsigned capacity_default_jobs(void);

// The same, from the text of /proc/self/cgroup and the folder where cgroups are mounted.
unsigned capacity_jobs_within(const char *membership, const char *mount, unsigned cores,
                              double memory);
