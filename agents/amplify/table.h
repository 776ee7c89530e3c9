// What `amplify` and the JVMs of one kind share during a run.
#pragma once

#include "fuzz/run/trace/pause_table.h"

enum {
    MAX_JAVA_PLACES = 8192,
    MAX_WITNESSES = 4,
    MAX_LISTED_LIBRARIES = 48,
    SURVEY_HITS = 500, // of a place, after which it counts as hot and runs at full speed
};

// The start of a line, "Class.method:41", or a bytecode within it, "Class.method:41@17".
typedef struct {
    char name[sizeof(plan_pause){}.symbol];
    uint32_t line_before; // in the method's code; 0 at its start
    _Atomic uint32_t hits;
    _Atomic int32_t first_thread;
    _Atomic bool is_shared; // a second thread has come by
} java_place;

typedef struct {
    int32_t process;
    int32_t thread;
} witness;

typedef struct {
    pause_table pauses;
    uint64_t java_rules; // those of its rules that name Java code
    bool surveys_java;
    bool wants_witnesses; // a few holds make the VM print its threads

    _Atomic uint64_t placed_java_rules;
    _Atomic uint32_t place_count;
    _Atomic uint32_t witness_count;
    _Atomic uint32_t library_count;
    witness witnesses[MAX_WITNESSES];
    char libraries[MAX_LISTED_LIBRARIES][PATH_MAX]; // those that were loaded as a JVM ended
    java_place places[MAX_JAVA_PLACES];
} amplify_table;
