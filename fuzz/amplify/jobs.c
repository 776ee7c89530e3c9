#include "fuzz/amplify/jobs.h"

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

bench jobs_open_books(runner *runs, bool has_given_jobs) {
    bench books = bench_new(runner_experiment(runs));
    int64_t cpu_time = 0;
    int64_t time = 0;
    // The first run also waits while the VM's symbols are read, which matters only if it is short.
    for (unsigned i = 0; i < 2 && time < SECOND && !books.stopped; i++) {
        cpu_time = -cpu_time_of_children();
        time = -monotonic_now();
        bench_run_plain(&books, 1);
        cpu_time += cpu_time_of_children();
        time += monotonic_now();
    }
    if (has_given_jobs || books.stopped) {
        return books;
    }
    int64_t room =
        g_get_num_processors() * time / MAX(cpu_time * 3 / 2, 1); // with room for its peaks
    unsigned width = (unsigned)CLAMP(room, 1, books.command.width);
    g_auto(bench) trial = bench_new(books.command);
    if (width > 1 && g_hash_table_size(books.natural) == 0) {
        bench_note_time(&trial, bench_usual_time(&books));
        bench_run_plain(&trial, width);
    }
    books.command.width = g_hash_table_size(trial.natural) == 0 ? width : 1;
    runner_limit_jobs(runs, books.command.width);
    return books;
}
