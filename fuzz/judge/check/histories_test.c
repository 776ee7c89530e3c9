// The checker against random histories: those of a plain model of frames, and garbage.
#include "fuzz/judge/check/testing/sketch.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/testing/unit.h"

enum {
    HISTORIES = 1000,
    MOVES = 200,
    TALLEST = 7,
    FEW_METHODS = 2,
};

// One thread of a VM that keeps to the specification, unless it is told to miss an event.
typedef struct {
    uint64_t random;
    bool will_miss;
    bool has_missed;
    bool enabled;
    uint32_t lap;
    uint16_t height;
    uint16_t calls;
    struct {
        uint16_t method;
        bool requested;
        bool provable; // the event has been enabled ever since the request
    } frames[TALLEST + 1];
} machine;

static record frame_at(const machine *vm, unsigned code, uint16_t height) {
    return (record){.code = (uint8_t)code,
                    .method = vm->frames[height].method,
                    .height = height,
                    .base = RUN_HEIGHT,
                    .lap = vm->lap,
                    .marks = height == vm->height ? MARK_TOP_FRAME : 0};
}

static void request(machine *vm) {
    uint16_t height = (uint16_t)(vm->height - random_below(&vm->random, vm->height - 1));
    vm->frames[height].provable |= vm->enabled && !vm->frames[height].requested;
    vm->frames[height].requested = true;
    sketch_on_frame(frame_at(vm, OP_NOTIFY_FRAME_POP, height));
}

static void debug(machine *vm) {
    if (!random_one_in(&vm->random, 4)) {
        request(vm);
        return;
    }
    bool clears = random_one_in(&vm->random, 3);
    if (clears) {
        sketch_on_frame(frame_at(vm, OP_CLEAR_FRAME_POPS, vm->height));
    } else {
        vm->enabled = !vm->enabled;
        vm->enabled ? ENABLE(FRAME_POP) : DISABLE(FRAME_POP);
    }
    for (unsigned height = 0; height <= vm->height; height++) {
        vm->frames[height].requested &= !clears;
        vm->frames[height].provable = false;
    }
}

static void maybe_debug(machine *vm) {
    while (random_one_in(&vm->random, 3)) {
        debug(vm);
    }
}

// A miss can be proved only where no other frame of the lap looks the same.
static void enter(machine *vm) {
    vm->lap += vm->height++ == RUN_HEIGHT;
    vm->frames[vm->height].method =
        (uint16_t)(PLAIN_METHOD +
                   (vm->will_miss ? vm->calls++ : random_below(&vm->random, FEW_METHODS)));
    vm->frames[vm->height].requested = vm->frames[vm->height].provable = false;
}

// The debugger can act after the VM has decided to send the event, and inside the callback.
static void leave(machine *vm) {
    if (vm->will_miss && !vm->has_missed && vm->frames[vm->height].provable) {
        vm->has_missed = true;
    } else if (vm->enabled && vm->frames[vm->height].requested) {
        if (!vm->has_missed) {
            maybe_debug(vm);
        }
        record event = frame_at(vm, EVENT_FRAME_POP, vm->height);
        event.marks = 0;
        sketch_event(event);
        if (!vm->has_missed) {
            maybe_debug(vm);
        }
    }
    vm->height--;
}

static const verdict *judge_history(machine *vm) {
    sketch_restart();
    vm->height = RUN_HEIGHT;
    vm->frames[RUN_HEIGHT].method = RUN_METHOD;
    for (unsigned move = 0; move < MOVES && !vm->has_missed; move++) {
        maybe_debug(vm);
        bool enters = vm->height < TALLEST && random_below(&vm->random, 5) < 2;
        (enters || vm->height == RUN_HEIGHT ? enter : leave)(vm);
    }
    while (vm->height >= RUN_HEIGHT) {
        leave(vm);
    }
    NOTE(FINISHED, .subject = 0);
    NOTE(JOINED, .subject = 0);
    return sketch_judge(ENDING_COMPLETED);
}

TEST(legal_histories_are_judged_and_clean) {
    uint32_t judged = 0;
    for (unsigned seed = 0; seed < HISTORIES; seed++) {
        const verdict *result = judge_history(&(machine){.random = seed});
        if (result->violation_count > 0) {
            fail_msg("seed %u: %s", seed, result->violations[0].signature);
        }
        judged += result->counts[INVARIANT_FRAME_POP_DELIVERED].judged;
    }
    assert_true(judged > HISTORIES);
}

TEST(a_planted_miss_is_always_found) {
    unsigned planted = 0;
    for (unsigned seed = 0; seed < HISTORIES; seed++) {
        machine vm = {.random = seed, .will_miss = true};
        const verdict *result = judge_history(&vm);
        if (result->violation_count != vm.has_missed ||
            result->counts[INVARIANT_FRAME_POP_DELIVERED].violated != vm.has_missed) {
            fail_msg("seed %u: %u violations for %d misses", seed, result->violation_count,
                     vm.has_missed);
        }
        planted += vm.has_missed;
    }
    assert_true(planted > HISTORIES / 2);
}

TEST(garbage_gets_a_well_formed_verdict) {
    uint64_t random = 1;
    uint32_t admitted = 0;
    for (unsigned round = 0; round < 5 * HISTORIES; round++) {
        uint64_t words[2 * MOVES];
        for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
            words[i] = random_next(&random);
        }
        admitted += sketch_judge_garbage((const uint8_t *)words, sizeof words)->record_count;
    }
    assert_true(admitted > 50 * HISTORIES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(legal_histories_are_judged_and_clean),
        cmocka_unit_test(a_planted_miss_is_always_found),
        cmocka_unit_test(garbage_gets_a_well_formed_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
