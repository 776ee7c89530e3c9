// A JDK to fuzz. Any thread may use one.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/base/version.h"
#include "fuzz/jvm/stalls.h"
#include "fuzz/plan/plan.h"
#include "fuzz/symbols/symbols.h"

#include <stdatomic.h>

typedef struct {
    char *home;
    char *java;
    jdk_version version;
    char *version_text;
    bool is_debug_build;

    // Learnt from its JVMs.
    GMutex lock;
    uint32_t refused_modes;           // bits of jvm_mode
    uint32_t refused_collectors;      // bits of jvm_collector
    uint32_t refused_flags;           // bits of jvm_flag
    atomic_uint refused_capabilities; // that its release has, as CAN bits
    atomic_bool reports_to_file;      // it cannot print its crash reports
    int64_t fastest_start;
    GPtrArray *skipped; // what it lacks, in words
    vm_symbols *symbols;
    stalls *stalls;
} jdk;

// NULL is JAVA_HOME, or else `java` on PATH.
jdk *jdk_open(const char *home, GError **error);
void jdk_free(jdk *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(jdk, jdk_free)

bool jdk_has_virtual_threads(const jdk *self);

// The bits of the flags that only other releases take.
uint32_t jdk_foreign_flags(const jdk *self);

// The same for capabilities.
uint32_t jdk_foreign_capabilities(const jdk *self);

// Notes something that runs on this JDK must do without.
void jdk_skip(jdk *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Replaces the settings that this JDK lacks by ones that it has.
void jdk_adapt_settings(jdk *self, jvm_settings *settings);

// The same for a whole plan, whose virtual threads may become platform threads.
void jdk_adapt_plan(jdk *self, plan *adapted);

// Whether the release has what the step needs.
bool jdk_has_step(const jdk *self, const plan_step *step);

// Adds to `reasons`, as new texts, each way in which the plan does not run here as it is written.
void jdk_add_departures(jdk *self, const plan *wanted, GPtrArray *reasons);

// NULL, or why no adaptation of the plan could show what it shows elsewhere. Free it.
char *jdk_cannot_run(jdk *self, const plan *wanted);

// The symbols of the libjvm.so at this path, which are read once.
vm_symbols *jdk_symbols(jdk *self, const char *libjvm);
