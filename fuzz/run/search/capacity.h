// How much of the machine this process may really use.
#pragma once

// As many jobs as the cores and the memory allow. Affinity and cgroup limits count.
unsigned capacity_default_jobs(unsigned cores_per_job);

// The same, from the text of /proc/self/cgroup and the folder where cgroups are mounted.
unsigned capacity_jobs_within(const char *membership, const char *mount, unsigned cores,
                              double memory, unsigned cores_per_job);
