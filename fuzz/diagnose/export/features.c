#include "fuzz/diagnose/export/features.h"

#include "fuzz/plan/format/edit.h"

#include <fnmatch.h>

static bool is_idle(const plan *of, const plan_script *script, const plan_step *step) {
    const operation_row *row = &operation_rows[step->operation];
    const plan_worker *worker = step->thread < MAX_WORKERS ? &of->workers[step->thread] : NULL;
    uint32_t traits = worker != NULL ? worker_traits(worker) : plan_traits(of);
    bool cuts = step->operation == OP_POP_FRAME || step->operation == OP_EARLY_RETURN;
    bool is_misplaced = script->kind == SCRIPT_CALLBACK &&
                        ((row->works_in != 0 && !(row->works_in & bit(script->event))) ||
                         (script->event == EVENT_VM_DEATH && step->thread == THREAD_SELF));
    return (step_capabilities(step) & ~(of->jvm.capabilities | of->jvm.late_capabilities)) != 0 ||
           is_misplaced ||
           ((row->traits & ATTACHES) && !(of->jvm.flags & bit(FLAG_ATTACH_LISTENER))) ||
           (step->operation == OP_START && worker != NULL && worker->begins == BEGINS_RUNNING) ||
           (step->operation == OP_AWAIT_PAUSE && of->pause_count == 0) ||
           (cuts && (of->wild || plan_uses(of, OP_UPCALL))) ||
           (step->operation == OP_STOP && !of->wild && worker != NULL && (traits & USES_LIBRARY));
}

plan plan_without_idle_steps(const plan *whole) {
    plan busy = *whole;
    for (uint32_t i = 0; i < whole->script_count; i++) {
        const plan_script *script = &whole->scripts[i];
        for (uint32_t j = script->step_count; j-- > 0;) {
            if (is_idle(whole, script, &script->steps[j])) {
                script_remove_steps(&busy.scripts[i], j, 1);
            }
        }
    }
    plan_remove_empty_scripts(&busy);
    return busy;
}

bool may_suspend_itself(const plan *of, unsigned worker) {
    bool may = false;
    FOR_STEPS(script, step, of) {
        may |= script->kind == SCRIPT_CALLBACK && step->operation == OP_SUSPEND &&
               (step->thread == THREAD_SELF || step->thread == worker) &&
               (script->event != EVENT_HOOK || (of->workers[worker].behaviours & DOES(HOOK)));
    }
    return may;
}

static void add(GPtrArray *features, bool holds, const char *first, const char *second) {
    if (holds) {
        g_ptr_array_add(features, g_strconcat(first, second, NULL));
    }
}

// Bits of threads, THREAD_SELF and THREAD_ALL.
typedef struct {
    uint64_t enabled_at_setup;
    uint64_t enabled_later;
    uint64_t disabled;
    uint64_t scripts; // those but the set-up that switch it
    bool is_shared;   // a callback switches it for another thread
} switches;

static switches switches_of(const plan *of, unsigned event) {
    switches found = {0};
    FOR_STEPS(script, step, of) {
        if ((operation_rows[step->operation].traits & TAKES_EVENT) && step->event == event &&
            !is_carrier(step->thread)) {
            bool is_setup = script->kind == SCRIPT_SETUP;
            *(step->operation == OP_DISABLE ? &found.disabled
              : is_setup                    ? &found.enabled_at_setup
                                            : &found.enabled_later) |= bit(step->thread);
            found.scripts |= is_setup ? 0 : bit((unsigned)(script - of->scripts));
            found.is_shared |= script->kind == SCRIPT_CALLBACK && step->thread != THREAD_SELF;
        }
    }
    return found;
}

static bool is_kept(const plan *of, switches event) {
    uint64_t staying = event.enabled_at_setup & ~event.disabled;
    bool for_each = !(event.disabled & bit(THREAD_SELF));
    for (unsigned i = 0; i < of->worker_count; i++) {
        for_each &= (staying & bit(i)) && of->workers[i].begins != BEGINS_UNSTARTED;
    }
    return for_each || (staying & bit(THREAD_ALL));
}

static void add_events(GPtrArray *features, const plan *of) {
    for (unsigned i = 0; i < EVENT_COUNT; i++) {
        const char *name = event_rows[i].name;
        switches event = switches_of(of, i);
        add(features, event.enabled_at_setup | event.enabled_later, "enables:", name);
        add(features, event.enabled_at_setup && !(event.enabled_later | event.disabled),
            "steady:", name);
        add(features, is_kept(of, event), "kept:", name);
        add(features,
            event.enabled_at_setup == switches_of(of, event_rows[i].partner).enabled_at_setup,
            "paired:", name);
        add(features, set_size(event.scripts) > 1 || event.is_shared, "rivals:", name);
    }
}

static bool acts_on_others(const plan_step *step) {
    const operation_row *row = &operation_rows[step->operation];
    return step->thread != THREAD_SELF &&
           (row->family == FAMILY_WINDOW || (row->traits & LIKES_SUSPENDED) ||
            step->operation == OP_GET_STACK || step->operation == OP_GET_STATE);
}

static void add_steps(GPtrArray *features, const plan *of) {
    uint64_t users[OP_COUNT] = {0};
    uint64_t controllers = 0;
    uint64_t suspenders = 0;
    FOR_STEPS(script, step, of) {
        const char *name = operation_rows[step->operation].name;
        g_autofree char *place =
            g_strconcat("@",
                        script->kind == SCRIPT_SETUP        ? "setup"
                        : script->kind == SCRIPT_CONTROLLER ? "controller"
                                                            : event_rows[script->event].name,
                        NULL);
        add(features, true, name, "");
        add(features, true, name, place);
        uint64_t user = script->kind == SCRIPT_SETUP ? 0 : bit((unsigned)(script - of->scripts));
        users[step->operation] |= user;
        controllers |= script->kind == SCRIPT_CONTROLLER ? user : 0;
        suspenders |= acts_on_others(step) ? user : 0;
    }
    for (unsigned i = 0; i < OP_COUNT; i++) {
        add(features, (users[i] & controllers) && set_size(users[i]) > 1,
            "rivals:", operation_rows[i].name);
    }
    add(features, set_size(controllers) > 1, "rival-controllers", "");
    add(features, set_size(suspenders) > 1 || (suspenders & ~controllers), "rival-suspenders", "");
}

GPtrArray *plan_features(const plan *of) {
    GPtrArray *features = g_ptr_array_new_with_free_func(g_free);
    for (const plan_worker *worker = of->workers; worker < of->workers + of->worker_count;
         worker++) {
        for (wide_set rest = worker_program(worker); rest != 0; rest &= rest - 1) {
            add(features, true, "does:", behaviour_rows[first_member(rest)].name);
        }
        add(features, worker->is_virtual, "virtual", "");
        add(features, worker->is_virtual && worker->begins != BEGINS_UNSTARTED, "carriers", "");
        add(features, worker->laps != 0, "laps", "");
        add(features, worker->begins == BEGINS_UNSTARTED, "late-start", "");
    }
    add(features, plan_traits(of) & USES_LIBRARY, "library", "");
    add(features, of->worker_count == 1, "one-worker", "");
    add(features, of->exits, "exits", "");
    add_steps(features, of);
    add_events(features, of);
    return features;
}

bool features_have(const GPtrArray *features, const char *pattern) {
    for (guint i = 0; i < features->len; i++) {
        if (fnmatch(pattern, features->pdata[i], 0) == 0) {
            return true;
        }
    }
    return false;
}
