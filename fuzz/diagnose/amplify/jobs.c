#include "fuzz/diagnose/amplify/jobs.h"

#include "fuzz/base/duration.h"

#include <sys/resource.h>

// Two runs of a build tool or of jtreg would share a work folder.
unsigned jobs_for(char **command) {
    g_autofree char *program = g_path_get_basename(command[0]);
    return g_str_equal(program, "java") ? MIN(g_get_num_processors(), MOST_AT_ONCE) : 1;
}

static int64_t cpu_time_of_children(void) {
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return ((used.ru_utime.tv_sec + used.ru_stime.tv_sec) * SECOND) +
           ((used.ru_utime.tv_usec + used.ru_stime.tv_usec) * MICROSECOND);
}

run_log jobs_begin_log(test_runner *runs, bool has_given_jobs) {
    run_log log = run_log_new(test_runner_experiment(runs));
    int64_t cpu_time = 0;
    int64_t time = 0;
    // The first run also waits while the VM's symbols are read, which matters only if it is short.
    for (unsigned i = 0; i < 2 && time < SECOND && !log.stopped; i++) {
        cpu_time = -cpu_time_of_children();
        time = -monotonic_now();
        run_log_run_plain(&log, 1);
        cpu_time += cpu_time_of_children();
        time += monotonic_now();
    }
    if (has_given_jobs || log.stopped) {
        return log;
    }
    int64_t room =
        g_get_num_processors() * time / MAX(cpu_time * 3 / 2, 1); // with room for its peaks
    unsigned width = (unsigned)CLAMP(room, 1, log.command.width);
    g_auto(run_log) trial = run_log_new(log.command);
    if (width > 1 && g_hash_table_size(log.natural) == 0) {
        run_log_note_time(&trial, run_log_usual_time(&log));
        run_log_run_plain(&trial, width);
    }
    log.command.width = g_hash_table_size(trial.natural) == 0 ? width : 1;
    test_runner_limit_jobs(runs, log.command.width);
    return log;
}
