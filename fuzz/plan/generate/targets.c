#include "fuzz/plan/generate/targets.h"

#include "fuzz/plan/generate/random.h"

static_assert((int)INVARIANT_COUNT <= (int)WIDE_SET_SIZE, "a target holds a set of invariants");

#define ONE(ID) MEMBER(INVARIANT_##ID)

#define FRAME_POP_ESSENTIALS (ONE(FRAME_POP_DELIVERED) | ONE(FRAME_POP_RIGHT_FRAME))
#define SUSPEND_ESSENTIALS ONE(SUSPEND_NO_JAVA_PROGRESS)
#define STOP_ESSENTIALS ONE(STOP_DELIVERED)
#define ATTACH_ESSENTIALS ONE(STARTUP_ONCE_PER_LOAD)
#define HEAP_ESSENTIALS ONE(TAG_STABLE)

#define CALLING                                                                                    \
    (DOES(TINY) | DOES(DEEP) | DOES(THROW) | DOES(FINALLY) | DOES(NATIVE) | DOES(ALLOCATE))
#define CONTENDING (DOES(MONITOR) | DOES(WAIT) | DOES(NOTIFY))
#define PAUSING (DOES(PARK) | DOES(SLEEP) | DOES(YIELD))
#define ACTING (DOES(ACT) | DOES(PROVOKE) | DOES(JNI_FIELDS))
#define LOADING (DOES(LOAD) | DOES(VERSIONED))
#define HOLDING (DOES(IN_LOCK) | DOES(IN_SYNCHRONIZED) | DOES(IN_MONITOR) | DOES(IN_JNI_MONITOR))
#define LINKING (DOES(IN_INITIALIZER) | DOES(IN_HANDLE) | DOES(IN_HIDDEN))
#define ALL_BEHAVIOURS (DOES(SCENARIO) - 1)
#define CODE_EVENTS                                                                                \
    (SENDS(SINGLE_STEP) | SENDS(BREAKPOINT) | SENDS(METHOD_ENTRY) | SENDS(METHOD_EXIT))
#define MONITOR_EVENTS                                                                             \
    (SENDS(MONITOR_ENTER) | SENDS(MONITOR_ENTERED) | SENDS(MONITOR_WAIT) | SENDS(MONITOR_WAITED))
#define LIFE_EVENTS                                                                                \
    (SENDS(THREAD_START) | SENDS(THREAD_END) | SENDS(VIRTUAL_START) | SENDS(VIRTUAL_END) |         \
     SENDS(VIRTUAL_MOUNT) | SENDS(VIRTUAL_UNMOUNT))
#define CLASS_EVENTS (SENDS(CLASS_FILE_LOAD) | SENDS(CLASS_LOAD) | SENDS(CLASS_PREPARE))
#define ACTION_EVENTS                                                                              \
    (SENDS(EXCEPTION) | SENDS(EXCEPTION_CATCH) | SENDS(FIELD_ACCESS) | SENDS(FIELD_MODIFICATION) | \
     SENDS(SAMPLED_ALLOC) | SENDS(VM_ALLOC) | SENDS(NATIVE_BIND) | SENDS(EXHAUSTED) |              \
     SENDS(GC_START) | SENDS(GC_FINISH))
#define BASICS (CAN(SUSPEND) | CAN(VIRTUAL_THREADS))

const fuzz_target fuzz_targets[TARGET_COUNT] = {
    {
        .name = "frame_pop",
        .summary = "FramePop requests against suspension, returns and unwinding",
        .family_weights = {[FAMILY_TIMING] = 12,
                           [FAMILY_WINDOW] = 1,
                           [FAMILY_EVENTS] = 10,
                           [FAMILY_FRAME_POP] = 120,
                           [FAMILY_QUERY] = 8,
                           [FAMILY_DEBUG] = 4,
                           [FAMILY_CHURN] = 4},
        .mode_weights = {4, 1, 2, 2},
        .capabilities = BASICS | CAN(FRAME_POP) | CAN(METHOD_ENTRY) | CAN(METHOD_EXIT),
        .behaviours = CALLING | CONTENDING | PAUSING | DOES(SPAWN) | DOES(HOOK),
        .scopes = ALL_SCOPES,
        .events = SENDS(FRAME_POP) | SENDS(METHOD_ENTRY) | SENDS(METHOD_EXIT) | SENDS(HOOK),
        .groups = AIMS_AT(ALWAYS) | AIMS_AT(FRAME_POPS),
        .essentials = FRAME_POP_ESSENTIALS,
        .fresh_odds = 10,
    },
    {
        .name = "suspend",
        .summary = "every form of suspension against events, monitors and mounting",
        .family_weights = {[FAMILY_TIMING] = 12,
                           [FAMILY_WINDOW] = 10,
                           [FAMILY_EVENTS] = 24,
                           [FAMILY_SUSPEND] = 30,
                           [FAMILY_QUERY] = 40,
                           [FAMILY_INTERRUPT] = 10,
                           [FAMILY_CHURN] = 2},
        .mode_weights = {5, 1, 1, 2},
        .capabilities = BASICS | CAN(SINGLE_STEP) | CAN(MONITOR_EVENTS) | CAN(SIGNAL),
        .behaviours = ALL_BEHAVIOURS & ~(DOES(SCALAR) | DOES(ELIDE) | DOES(FINALLY) |
                                         DOES(ALLOCATE) | ACTING | LOADING),
        .scopes = ALL_SCOPES,
        .events = CODE_EVENTS | MONITOR_EVENTS | LIFE_EVENTS | SENDS(HOOK),
        .groups = AIMS_AT(ALWAYS) | AIMS_AT(SUSPENSION) | AIMS_AT(EXECUTION),
        .essentials = SUSPEND_ESSENTIALS,
        .reserve_odds = 2,
        .library_odds = 6,
        .wild_odds = 16,
        .fresh_odds = 4,
    },
    {
        .name = "stop_thread",
        .summary = "StopThread, InterruptThread, PopFrame, ForceEarlyReturn and locals",
        .family_weights = {[FAMILY_TIMING] = 12,
                           [FAMILY_WINDOW] = 3,
                           [FAMILY_EVENTS] = 6,
                           [FAMILY_FRAME_POP] = 4,
                           [FAMILY_QUERY] = 8,
                           [FAMILY_STOP] = 40,
                           [FAMILY_INTERRUPT] = 10,
                           [FAMILY_DEBUG] = 36,
                           [FAMILY_CHURN] = 2},
        .mode_weights = {3, 1, 2, 2},
        .capabilities = BASICS | CAN(SIGNAL) | CAN(POP_FRAME) | CAN(EARLY_RETURN) | CAN(LOCALS) |
                        CAN(BREAKPOINT),
        .behaviours =
            CALLING | CONTENDING | PAUSING | DOES(LONG_WAIT) | DOES(HOOK) | DOES(DEBUGGEE),
        .scopes = HOLDING | DOES(IN_NATIVE) | DOES(IN_HANDLE),
        .events = SENDS(BREAKPOINT) | SENDS(SINGLE_STEP) | SENDS(HOOK) | MONITOR_EVENTS |
                  SENDS(VIRTUAL_MOUNT),
        .groups = AIMS_AT(ALWAYS) | AIMS_AT(DEBUGGING),
        .essentials = STOP_ESSENTIALS,
        .wild_odds = 60,
        .fresh_odds = 4,
    },
    {
        .name = "attach",
        .summary = "dynamic attach, environments, unloading and the VM's exit",
        .family_weights = {[FAMILY_TIMING] = 6,
                           [FAMILY_WINDOW] = 2,
                           [FAMILY_EVENTS] = 10,
                           [FAMILY_QUERY] = 8,
                           [FAMILY_ATTACH] = 100,
                           [FAMILY_CHURN] = 2},
        .mode_weights = {3, 1, 1, 2},
        .capabilities = BASICS | CAN(METHOD_ENTRY) | CAN(MONITOR_EVENTS),
        .behaviours = DOES(TINY) | DOES(NATIVE) | CONTENDING | PAUSING | DOES(SPAWN),
        .events = LIFE_EVENTS | SENDS(METHOD_ENTRY) | SENDS(MONITOR_WAIT) | SENDS(VM_DEATH),
        .flags = 1U << FLAG_ATTACH_LISTENER,
        .groups = AIMS_AT(ALWAYS) | AIMS_AT(AGENTS),
        .essentials = ATTACH_ESSENTIALS,
        .late_odds = 2,
        .exit_odds = 1,
        .fresh_odds = 3,
    },
    {
        .name = "heap",
        .summary = "heap walks and tags against compiled frames",
        .family_weights = {[FAMILY_TIMING] = 12,
                           [FAMILY_WINDOW] = 2,
                           [FAMILY_EVENTS] = 3,
                           [FAMILY_QUERY] = 8,
                           [FAMILY_HEAP] = 80,
                           [FAMILY_CHURN] = 8},
        .mode_weights = {1, 1, 10, 2},
        .capabilities = BASICS | CAN(TAGS) | CAN(OBJECT_FREE),
        .behaviours = DOES(SCALAR) | DOES(ELIDE) | DOES(ALLOCATE) | DOES(YIELD) | DOES(PARK) |
                      DOES(DEEP) | DOES(MONITOR) | DOES(SPAWN),
        .scopes = DOES(IN_SYNCHRONIZED) | DOES(IN_NATIVE),
        .events = SENDS(OBJECT_FREE) | SENDS(HOOK),
        .flags = 1U << FLAG_BATCH | 1U << FLAG_EAGER_COMPILE,
        .groups = AIMS_AT(ALWAYS) | AIMS_AT(HEAP),
        .essentials = HEAP_ESSENTIALS,
        .fresh_odds = 16,
    },
    {
        .name = "events",
        .summary =
            "each event comes when it is owed, with the right arguments, and stops when it is off",
        .family_weights = {[FAMILY_TIMING] = 20,
                           [FAMILY_WINDOW] = 4,
                           [FAMILY_EVENTS] = 50,
                           [FAMILY_WATCH] = 20,
                           [FAMILY_QUERY] = 4,
                           [FAMILY_HEAP] = 2,
                           [FAMILY_CHURN] = 6},
        .mode_weights = {3, 1, 2, 2},
        .capabilities = BASICS | CAN(SINGLE_STEP) | CAN(BREAKPOINT) | CAN(METHOD_ENTRY) |
                        CAN(METHOD_EXIT) | CAN(EXCEPTIONS) | CAN(FIELD_READS) | CAN(FIELD_WRITES) |
                        CAN(ALLOCATIONS) | CAN(VM_ALLOCATIONS) | CAN(NATIVE_BINDS) |
                        CAN(EXHAUSTION) | CAN(COLLECTIONS),
        .behaviours = ACTING | DOES(DEBUGGEE) | DOES(HOOK) | DOES(YIELD),
        .scopes = HOLDING | DOES(IN_NATIVE) | DOES(IN_HANDLE),
        .events = CODE_EVENTS | ACTION_EVENTS | SENDS(HOOK),
        .groups = AIMS_AT(ALWAYS) | AIMS_AT(EXECUTION) | AIMS_AT(DELIVERY),
        .essentials = ONE(EVENT_DELIVERED),
        .fresh_odds = 6,
    },
    {
        .name = "classes",
        .summary =
            "loading, linking and redefining classes under running code, and queries about them",
        .family_weights = {[FAMILY_TIMING] = 16,
                           [FAMILY_WINDOW] = 4,
                           [FAMILY_EVENTS] = 16,
                           [FAMILY_QUERY] = 6,
                           [FAMILY_CLASSES] = 50,
                           [FAMILY_INQUIRY] = 16,
                           [FAMILY_DEBUG] = 8,
                           [FAMILY_CHURN] = 12},
        .mode_weights = {3, 1, 2, 2},
        .capabilities = BASICS | CAN(REDEFINE) | CAN(RETRANSFORM) | CAN(BREAKPOINT),
        .behaviours = LOADING | DOES(DEBUGGEE) | DOES(YIELD),
        .scopes = LINKING,
        .events = CLASS_EVENTS | SENDS(BREAKPOINT),
        .groups = AIMS_AT(ALWAYS) | AIMS_AT(CLASSES) | AIMS_AT(ANSWERS),
        .essentials = ONE(REDEFINE_TAKES_EFFECT),
        .fresh_odds = 8,
    },
    {
        .name = "monitors",
        .summary = "monitor events and queries against owners, contenders and waiters",
        .family_weights = {[FAMILY_TIMING] = 16,
                           [FAMILY_WINDOW] = 6,
                           [FAMILY_EVENTS] = 24,
                           [FAMILY_SUSPEND] = 30,
                           [FAMILY_QUERY] = 12,
                           [FAMILY_MONITORS] = 40,
                           [FAMILY_STOP] = 3,
                           [FAMILY_INTERRUPT] = 3,
                           [FAMILY_CHURN] = 4},
        .mode_weights = {3, 1, 2, 2},
        .capabilities = BASICS | CAN(MONITOR_EVENTS) | CAN(MONITOR_USAGE) | CAN(OWNED_MONITORS) |
                        CAN(CONTENDED_MONITOR),
        .behaviours =
            CONTENDING | DOES(LONG_WAIT) | DOES(YIELD) | DOES(PARK) | DOES(HOOK) | DOES(INTERRUPT),
        .scopes = HOLDING,
        .events = MONITOR_EVENTS | SENDS(HOOK),
        .groups = AIMS_AT(ALWAYS) | AIMS_AT(MONITORS) | AIMS_AT(ANSWERS),
        .essentials = ONE(MONITOR_EVENTS_PAIRED),
        .fresh_odds = 8,
    },
    {
        .name = "mixed",
        .summary = "everything at once",
        .family_weights = {[FAMILY_TIMING] = 12,
                           [FAMILY_WINDOW] = 5,
                           [FAMILY_EVENTS] = 20,
                           [FAMILY_FRAME_POP] = 20,
                           [FAMILY_SUSPEND] = 8,
                           [FAMILY_QUERY] = 24,
                           [FAMILY_STOP] = 10,
                           [FAMILY_INTERRUPT] = 3,
                           [FAMILY_DEBUG] = 24,
                           [FAMILY_ATTACH] = 6,
                           [FAMILY_HEAP] = 6,
                           [FAMILY_WATCH] = 4,
                           [FAMILY_CLASSES] = 4,
                           [FAMILY_INQUIRY] = 4,
                           [FAMILY_MONITORS] = 2,
                           [FAMILY_CHURN] = 12},
        .mode_weights = {3, 1, 2, 2},
        .capabilities = ALL_CAPABILITIES,
        .behaviours = ALL_BEHAVIOURS,
        .scopes = ALL_SCOPES,
        .events = SENDS(COUNT) - 1,
        .flags = 1U << FLAG_ATTACH_LISTENER,
        .groups = AIMS_AT(COUNT) - 1,
        .essentials = FRAME_POP_ESSENTIALS | SUSPEND_ESSENTIALS | STOP_ESSENTIALS |
                      ATTACH_ESSENTIALS | HEAP_ESSENTIALS,
        .late_odds = 16,
        .reserve_odds = 10,
        .exit_odds = 2,
        .wild_odds = 24,
        .fresh_odds = 5,
    },
};

#define AS_GROUP(ID, name, level, function, group, ...) GROUP_##group,

wide_set invariants_in(uint32_t groups) {
    static const invariant_group of[INVARIANT_COUNT] = {INVARIANTS(AS_GROUP)};
    wide_set set = 0;
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        set |= groups >> of[i] & 1 ? MEMBER(i) : 0;
    }
    return set;
}

const fuzz_target *target_find(const char *name, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < TARGET_COUNT; i++) {
        if (g_str_equal(name, fuzz_targets[i].name)) {
            return &fuzz_targets[i];
        }
        g_string_append_printf(names, "%s%s", i == 0 ? "" : ", ", fuzz_targets[i].name);
    }
    fail_usage(error, "'%s' is not a target; use one of %s", name, names->str);
    return NULL;
}

fuzz_target target_for_jvm(const fuzz_target *self, uint64_t *random) {
    bool is_mixed = self == &fuzz_targets[TARGET_COUNT - 1];
    fuzz_target chosen = is_mixed && random_one_in(random, 2)
                             ? fuzz_targets[random_below(random, TARGET_COUNT - 1)]
                             : *self;
    // Their first use in a JVM takes as long as tens of trials.
    chosen.scopes &= ~LINKING | random_subset(random, LINKING, chosen.scopes == LINKING ? 4 : 1);
    return chosen;
}
