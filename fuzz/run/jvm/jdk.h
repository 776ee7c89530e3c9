// A JDK to fuzz. Any thread may use one.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/base/version.h"
#include "fuzz/plan/format/plan.h"
#include "fuzz/run/jvm/build.h"
#include "fuzz/run/jvm/stalls.h"
#include "fuzz/run/symbols/symbols.h"

#include <stdatomic.h>

typedef struct {
    char *home;
    char *java;
    jdk_version version;
    char *version_text;
    jdk_build build;
    bool is_baseline;
    char **agents; // under test, whose functions join its symbols; may be NULL
    char *id;      // read it with jdk_id

    // Learnt from its JVMs.
    GMutex lock;
    uint32_t refused_modes;                      // bits of jvm_mode
    uint32_t refused_collectors;                 // bits of jvm_collector
    uint32_t refused_flags;                      // bits of jvm_flag
    _Atomic capability_set refused_capabilities; // that its release has, as CAN bits
    atomic_bool reports_to_file;                 // it cannot print its crash reports
    atomic_bool dies_of_traps;                   // the user's code blocks SIGTRAP
    atomic_bool command_has_passed;
    int64_t fastest_start;
    GPtrArray *skipped; // what it lacks, in words
    vm_symbols *symbols;
    stalls *stalls;
} jdk;

// NULL is JAVA_HOME, or else `java` on PATH. Errors name `option`.
jdk *jdk_open(const char *home, const char *option, GError **error);
void jdk_free(jdk *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(jdk, jdk_free)

// The home of the JDK that has this libjvm.so. Free it.
char *jdk_home_of(const char *libjvm);

// What an output folder knows this build by: "21.0.10#9ae0daaf", or "21.0.10#9ae0daaf (baseline)".
const char *jdk_id(jdk *self);

// The build's fields, and `home`.
json_t *jdk_describe(jdk *self);

bool jdk_has_virtual_threads(const jdk *self);

// The bits of the flags that only other releases take.
uint32_t jdk_foreign_flags(const jdk *self);

// The same for capabilities.
capability_set jdk_foreign_capabilities(const jdk *self);

// Notes something that runs on this JDK must do without.
void jdk_skip(jdk *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Notes that a JVM has refused these.
void jdk_lack_capabilities(jdk *self, capability_set lacking);

// Replaces the settings that this JDK lacks by ones that it has.
void jdk_adapt_settings(jdk *self, jvm_settings *settings);

// The same for a whole plan, whose virtual threads may become platform threads.
void jdk_adapt_plan(jdk *self, plan *adapted);

// Removes the steps that this release cannot run, unless no valid plan would be left.
void jdk_remove_foreign_steps(const jdk *self, plan *from);

// Adds to `reasons`, as new texts, each way in which the plan does not run here as it is written.
void jdk_add_departures(jdk *self, const plan *wanted, GPtrArray *reasons);

// NULL, or why no adaptation of the plan could show what it shows elsewhere. Free it.
char *jdk_cannot_run(jdk *self, const plan *wanted);

// The symbols of the libjvm.so at this path, which are read once.
vm_symbols *jdk_symbols(jdk *self, const char *libjvm);
