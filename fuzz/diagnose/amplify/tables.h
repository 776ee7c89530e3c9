// Serves pause tables to the JVMs of one run at a time: a table for each kind of JVM that asks.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/diagnose/amplify/experiment.h"

typedef struct table_server table_server;

typedef enum {
    TO_TEST,
    TO_SURVEY_NATIVE_CODE,
    TO_SURVEY_JAVA,
    TO_WITNESS,
} run_purpose;

// `kinds` is that of jvms_new, which several servers may share.
table_server *tables_open(const char *folder, GPtrArray *kinds, GError **error);
void tables_close(table_server *self);

// Turns readable when a JVM is waiting for tables_serve.
int tables_socket(const table_server *self);

// `pauses` must last until the run has ended.
void tables_begin_run(table_server *self, const pause_set *pauses, run_purpose purpose);

// Fails where that JVM cannot be paused as asked.
bool tables_serve(table_server *self, GError **error);

// The libjvm.so of the run's latest JVM, or NULL if it started none.
const char *tables_libjvm(const table_server *self);

// After a run: fails unless it started a JVM.
bool tables_check_run(const table_server *self, GError **error);

// After that: fails if the place of a pause is missing or unsafe.
bool tables_check_pauses(const table_server *self, GError **error);

// After a run without pauses, while no other goes on: the test's native libraries get symbols.
void tables_learn_libraries(const table_server *self);

// Adds up the hits and fires of the run's JVMs.
void tables_count(const table_server *self, run_result *result);

// After a survey; see experiment.h.
void tables_append_reached(const table_server *self, GArray *reached);

// After a run for them: an array of `witness`.
GArray *tables_witnesses(const table_server *self);
