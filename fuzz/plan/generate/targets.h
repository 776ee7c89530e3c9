// A target is a table of weights over the one engine.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/judge/check/invariants.h"
#include "fuzz/plan/format/plan.h"

typedef struct {
    const char *name;
    const char *summary;
    uint8_t family_weights[FAMILY_COUNT];
    uint8_t mode_weights[MODE_COUNT];
    capability_set capabilities; // that its JVMs always have; others come at random
    wide_set behaviours;         // that its workers mostly do
    wide_set scopes;             // in which they sometimes do so
    event_set events;            // that it mostly switches and places steps in
    uint32_t flags;              // that its JVMs mostly have
    uint32_t groups;        // of the invariants that it aims at, and that its report accounts for
    wide_set essentials;    // those without which a run of it proves nothing
    uint32_t needed_traits; // of every operation
    // One in this many JVMs or plans; 0 is none.
    uint8_t late_odds;
    uint8_t reserve_odds;
    uint8_t exit_odds;
    uint8_t wild_odds;
    uint8_t fresh_odds;   // a short trial around threads that start, wake and end
    uint8_t library_odds; // a plan does nothing but suspend a worker inside library code
} fuzz_target;

enum {
    TARGET_COUNT = 9,
};

extern const fuzz_target fuzz_targets[TARGET_COUNT];

const fuzz_target *target_find(const char *name, GError **error);

// The target whose weights one JVM follows: `mixed` often borrows those of another. Most JVMs leave
// the scopes out that link classes.
fuzz_target target_for_jvm(const fuzz_target *self, uint64_t *random);

#define AIMS_AT(GROUP) (1U << GROUP_##GROUP)

wide_set invariants_in(uint32_t groups);

// Essential ones that a user's scenario may give no chance to judge.
#define SCENARIO_BOUND_INVARIANTS                                                                  \
    (MEMBER(INVARIANT_FRAME_POP_DELIVERED) | MEMBER(INVARIANT_FRAME_POP_RIGHT_FRAME) |             \
     MEMBER(INVARIANT_STOP_DELIVERED) | MEMBER(INVARIANT_EVENT_DELIVERED) |                        \
     MEMBER(INVARIANT_MONITOR_EVENTS_PAIRED) | MEMBER(INVARIANT_REDEFINE_TAKES_EFFECT))
