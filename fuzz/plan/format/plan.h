// One trial as data. A plan holds no pointer, so the driver hands it to the agent by copying it.
// Any plan that plan_validate accepts is legal to run: the agent skips a step that would not be.
#pragma once

#include "fuzz/plan/format/context.h"
#include "fuzz/plan/format/releases.h"
#include "fuzz/plan/format/vocabulary.h"

#include <stdint.h>

enum {
    MAX_WORKERS = 8,
    MAX_CARRIERS = 4, // that a plan can name
    USUAL_CARRIERS = 4,
    MAX_PARALLELISM = 16,
    MAX_CONTROLLERS = 3,
    MAX_SCRIPTS = 8,
    MAX_STEPS = 48,
    MAX_PAUSES = 8,
    MAX_AGENTS = 4, // of the user's
    MAX_SYMBOL = 128,
    MAX_SIGNATURE = 256,
    MAX_ROUNDS = 5000,
    MAX_RESERVE = 10000,
    MAX_STEP_TIME = 20 * 1000 * 1000, // nanoseconds, for a step or a pause
};

// What a step acts on.
enum {
    FIRST_CARRIER = MAX_WORKERS,
    THREAD_COUNT = FIRST_CARRIER + MAX_CARRIERS,
    THREAD_SELF = THREAD_COUNT,
    THREAD_ALL,
    THREAD_NONE,
};

typedef struct {
    uint8_t operation;
    uint8_t thread;
    uint8_t event;
    uint32_t value; // nanoseconds or a number, as the operation takes
} plan_step;

typedef enum {
    SCRIPT_SETUP,      // runs once, before the controllers
    SCRIPT_CONTROLLER, // runs `rounds` times on a native thread of its own
    SCRIPT_CALLBACK,   // runs inside every `every`th callback of `event` on a worker
} script_kind;

typedef struct {
    uint8_t kind;
    uint8_t event;
    uint16_t every;
    uint32_t step_count;
    plan_step steps[MAX_STEPS];
} plan_script;

typedef enum {
    BEGINS_RUNNING,
    BEGINS_PARKED,    // until a `start` step
    BEGINS_UNSTARTED, // likewise
    BEGINS_RESERVED,  // a virtual thread that has been parked since the JVM started
} worker_beginning;

// A worker runs laps; in each it does one of its behaviours.
typedef struct {
    bool is_virtual;
    uint8_t begins;
    wide_set behaviours; // DOES bits
    uint32_t laps;       // it ends after this many; 0 is at the end of the trial
    uint32_t seed;
} plan_worker;

typedef enum {
    ROLE_ANY,
    ROLE_CONTROLLER,
    ROLE_TARGET, // any thread but a controller
    ROLE_WORKER, // a thread on which a worker has begun, itself or as its carrier
} pause_role;

// Holds a thread at the entry of a function of libjvm.so.
typedef struct {
    char symbol[MAX_SYMBOL]; // qualified, without parameters; stands for every overload
    uint32_t time;           // nanoseconds; with `until_operation`, the bound
    uint32_t one_in;         // fires on this share of hits, at random; 1 is on all
    uint32_t nth;            // fires only on this hit of the trial; 0 is on any
    uint8_t role;
    uint8_t after; // fires only on this thread's next hit after one of that pause, counted from 1
    bool until_operation; // ends when a controller's next operation has begun
} plan_pause;

typedef enum {
    MODE_INTERPRETER,
    MODE_C1,
    MODE_C2,
    MODE_TIERED,
    MODE_COUNT,
} jvm_mode;

typedef enum {
    COLLECTOR_SERIAL,
    COLLECTOR_PARALLEL,
    COLLECTOR_G1,
    COLLECTOR_Z,
    COLLECTOR_SHENANDOAH,
    COLLECTOR_COUNT,
} jvm_collector;

typedef enum {
    LOAD_AT_START,
    LOAD_LATE,    // the first trial attaches the controller, after its workers exist
    LOAD_FAILING, // another agent's Agent_OnLoad fails, so no trial follows the launch
} agent_load;

// The only JVM flags that a plan can carry. X(ID, flag, the trait of the releases that take it)
#define JVM_FLAGS(X)                                                                               \
    X(BATCH, "-Xbatch", BASICS)                                                                    \
    X(EAGER_COMPILE, "-XX:CompileThreshold=200", BASICS)                                           \
    X(EAGER_TIERS, "-XX:CompileThresholdScaling=0.05", THRESHOLD_SCALING)                          \
    X(NO_INLINING, "-XX:-Inline", BASICS)                                                          \
    X(NO_ESCAPE_ANALYSIS, "-XX:-DoEscapeAnalysis", BASICS)                                         \
    X(NO_OSR, "-XX:-UseOnStackReplacement", BASICS)                                                \
    X(WIDE_OOPS, "-XX:-UseCompressedOops", BASICS)                                                 \
    X(SMALL_NURSERY, "-Xmn2m", BASICS)                                                             \
    X(ATTACH_LISTENER, "-XX:+StartAttachListener", BASICS)                                         \
    X(CHECK_JNI, "-Xcheck:jni", BASICS)                                                            \
    X(EAGER_DEFLATION, "-XX:GuaranteedAsyncDeflationInterval=1", DEFLATION_INTERVAL)               \
    X(MONITOR_TABLE, "-XX:+UseObjectMonitorTable", MONITOR_TABLE_FLAG)

#define AS_ENUM(ID, ...) FLAG_##ID,
typedef enum {
    JVM_FLAGS(AS_ENUM) FLAG_COUNT
} jvm_flag;
#undef AS_ENUM

// Plans with equal settings can share a JVM.
typedef struct {
    uint8_t mode;
    uint8_t collector;
    uint8_t load;
    uint8_t carriers;
    uint16_t cores;                   // 1 confines the whole JVM to one; 0 leaves it all
    uint16_t reserve;                 // virtual threads parked at start-up, for BEGINS_RESERVED
    capability_set capabilities;      // CAN bits, taken when the controller loads
    capability_set late_capabilities; // CAN bits, taken before the first step that needs them
    uint64_t flags;                   // bits of jvm_flag
} jvm_settings;

// The finding that a replay looks for. The checker never reads it.
typedef struct {
    char signature[MAX_SIGNATURE]; // `*` is any text; empty is any violation
    context_set with;
    context_set without;
} expectation;

// Options that a plan cannot carry.
typedef enum {
    GIVEN_AGENT,
    GIVEN_JVM_ARG,
} given_option;

typedef struct {
    jvm_settings jvm;
    uint32_t given;     // bits of given_option: what its finder had
    uint32_t warmup_ms; // how old a JVM must grow, repeating the plan, to show `expect`
    uint32_t rounds;
    bool wild;  // no step is skipped to keep the trial judgeable; only crashes and hangs count
    bool exits; // the JVM exits while the workers run
    uint32_t worker_count;
    uint32_t script_count;
    uint32_t pause_count;
    plan_worker workers[MAX_WORKERS];
    plan_script scripts[MAX_SCRIPTS];
    plan_pause pauses[MAX_PAUSES];
    expectation expect;
} plan;
