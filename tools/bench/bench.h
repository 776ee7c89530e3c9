// What the parts of the benchmark share.
#pragma once

#include "fuzz/judge/known/known.h"

#include <glib.h>
#include <jansson.h>

enum {
    MAX_SEEDS = 99,
};

typedef struct {
    char *command; // jvmti-fuzz
    char *earlier; // another build of it, to compare with; or NULL
    char *root;    // holds the benchmark's own files, as the repository lays them out
    char *jdks;    // a folder with a JDK in each sub-folder
    char *out;
    char *only; // the functions to sweep, or the rows of the cold, search and throughput tables
    unsigned seeds;
    gint64 deadline;
    bool unfinished; // a measurement was left for a later start
    json_t *results; // by key; kept in OUT/results.json
} bench;

typedef struct {
    int status;
    double seconds;
    char *out;
    json_t *json; // standard output, where it is JSON
} ran;

void ran_clear(ran *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ran, ran_clear)

// Runs a shell-quoted command line in OUT/work, and ends the benchmark if it exits with 2 or more.
ran bench_run(const bench *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The same for a command that is expected to fail. Its findings are not kept.
ran bench_try(const bench *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The same for a `run` with --json, which gets this --duration, and may be too short to prove
// anything.
ran bench_run_for(const bench *self, double seconds, const char *format, ...) G_GNUC_PRINTF(3, 4);

void bench_give_up(const char *format, ...) G_GNUC_PRINTF(1, 2) G_GNUC_NORETURN;

// The quoted home of the JDK whose folder is named by this version.
char *bench_jdk(const bench *self, const char *version);

// The quoted home of a copy of JDK 25 with this fault, until the next call. NULL where the fault
// cannot be planted.
char *bench_plant(const bench *self, const char *function, unsigned one_in);

known_list *bench_known_list(void);

// The first JDK past the bug's range. NULL while the newest one has the bug.
const char *first_jdk_past(const known_list *known, const char *bug);

typedef json_t *measuring(const bench *self, const void *subject);

// The stored result of this key, measured now if there is none. NULL once the time is up.
const json_t *bench_result(bench *self, measuring *measure, const void *subject,
                           const char *key_format, ...) G_GNUC_PRINTF(4, 5);

double number_of(const json_t *object, const char *field);

// The checks in a run's summary, of one invariant or with NULL of all.
double judged_in(const json_t *summary, const char *only);

// Whether --only lets this be measured.
bool bench_includes(const bench *self, const char *name);

// What a run on one JDK says of each listed bug.
json_t *bug_states_in(const json_t *summary);
bool bug_is_met(const json_t *state);
unsigned bugs_met_in(const json_t *summary);

// Sorts the values.
double median_of(double *values, unsigned count);

void bench_bugs(bench *self);
void bench_fixed(bench *self);
void bench_cold_bugs(bench *self);
void bench_search(bench *self);
void bench_survey(bench *self);
void bench_first_finding(bench *self);
void bench_throughput(bench *self);
void bench_commands(bench *self);
void bench_sweep(bench *self);
void bench_explain(bench *self);
void bench_exports(bench *self);
