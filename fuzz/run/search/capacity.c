#include "fuzz/run/search/capacity.h"

#include <glib.h>
#include <math.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

static const double memory_per_job = 512.0 * 1024 * 1024;

// The number at `position` in a cgroup's file; infinite where there is none, or no limit.
static double read_limit(const char *folder, const char *name, unsigned position) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    g_auto(GStrv) words =
        g_file_get_contents(path, &text, NULL, NULL) ? g_strsplit(text, " ", 0) : NULL;
    double value = words != NULL && position < g_strv_length(words)
                       ? g_ascii_strtod(words[position], NULL)
                       : 0;
    return value > 0 ? value : INFINITY;
}

// fmin ignores the NaN that two absent limits give.
static double jobs_within_group(const char *folder, double cores_per_job) {
    double cores = fmin(read_limit(folder, "cpu.max", 0) / read_limit(folder, "cpu.max", 1),
                        read_limit(folder, "cpu.cfs_quota_us", 0) /
                            read_limit(folder, "cpu.cfs_period_us", 0));
    double memory =
        fmin(read_limit(folder, "memory.max", 0), read_limit(folder, "memory.limit_in_bytes", 0));
    return fmin(cores / cores_per_job, memory / memory_per_job);
}

unsigned capacity_jobs_within(const char *membership, const char *mount, unsigned cores,
                              double memory, unsigned cores_per_job) {
    double jobs = fmin((double)cores / cores_per_job, memory / memory_per_job);
    g_auto(GStrv) lines = g_strsplit(membership, "\n", 0);
    for (char **line = lines; *line != NULL; line++) {
        // ID:CONTROLLERS:PATH, where version 2 has no controllers. Every ancestor's limit applies.
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        for (char *end = g_strv_length(fields) == 3 ? strchr(fields[2], '\0') : NULL; end != NULL;
             end = strrchr(fields[2], '/')) {
            *end = '\0';
            g_autofree char *folder = g_build_filename(mount, fields[1], fields[2], NULL);
            jobs = fmin(jobs, jobs_within_group(folder, cores_per_job));
        }
    }
    return (unsigned)fmax(jobs, 1);
}

unsigned capacity_default_jobs(unsigned cores_per_job) {
    cpu_set_t allowed;
    unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                         ? (unsigned)CPU_COUNT(&allowed)
                         : g_get_num_processors();
    g_autofree char *membership = NULL;
    g_file_get_contents("/proc/self/cgroup", &membership, NULL, NULL);
    return capacity_jobs_within(membership == NULL ? "" : membership, "/sys/fs/cgroup", cores,
                                (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                                cores_per_job);
}
