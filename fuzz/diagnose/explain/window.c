#include "fuzz/diagnose/explain/window.h"

#include "fuzz/base/duration.h"
#include "fuzz/base/rate.h"
#include "fuzz/diagnose/replay/reproduce.h"
#include "fuzz/report/describe/narrate.h"
#include "fuzz/run/symbols/policy.h"

#include <inttypes.h>

enum {
    STOPS_BEFORE_CAUSE = 10,
    MOST_STOPS = 16,
    USUAL_PAUSE = 100 * 1000,
    ENOUGH_HITS = 40,
    ENOUGH_CHECKS = 3000,
};

typedef struct {
    const entered *call;
    uint64_t hits;
    uint64_t checks;
} stop;

// The functions that one actor enters around the cause, each once and in order.
typedef struct {
    unsigned actor;
    unsigned count;
    stop stops[MOST_STOPS];
} path;

static bool is_new_stop(const path *self, const entered *call) {
    const char *name = g_quark_to_string(call->function);
    bool is_new = policy_safety(name) == FUNCTION_PAUSABLE && policy_interest(name) > 0.5;
    for (unsigned i = 0; i < self->count; i++) {
        is_new &= self->stops[i].call->function != call->function;
    }
    return is_new;
}

static path path_of(const plan *of, const recording *example, unsigned actor, unsigned before) {
    path self = {.actor = actor};
    guint at_cause = 0;
    while (at_cause < example->calls->len &&
           recording_call(example, at_cause)->time < example->cause) {
        at_cause++;
    }
    for (guint i = at_cause; i-- > 0 && self.count < before;) {
        const entered *call = recording_call(example, i);
        if (recording_is_by(example, of, call, actor) && is_new_stop(&self, call)) {
            memmove(self.stops + 1, self.stops, self.count++ * sizeof *self.stops);
            self.stops[0] = (stop){.call = call};
        }
    }
    for (guint i = at_cause; i < example->calls->len && self.count < MOST_STOPS; i++) {
        const entered *call = recording_call(example, i);
        if (call->time <= example->symptom && recording_is_by(example, of, call, actor) &&
            is_new_stop(&self, call)) {
            self.stops[self.count++] = (stop){.call = call};
        }
    }
    return self;
}

// The plan's first pause is the one that moves. With no call, it stays and holds nobody.
static plan with_pause_at(const plan *wanted, const entered *call) {
    plan moved = *wanted;
    plan_pause *pause = &moved.pauses[0];
    if (call == NULL) {
        pause->time = 0;
        return moved;
    }
    *pause = wanted->pause_count > 0 ? *pause : (plan_pause){.time = USUAL_PAUSE, .one_in = 1};
    pause->role = call->role;
    g_strlcpy(pause->symbol, g_quark_to_string(call->function), sizeof pause->symbol);
    moved.pause_count = MAX(wanted->pause_count, 1);
    return moved;
}

static bool try_stop(runner *in, const plan *wanted, stop *place, int64_t until, GError **error) {
    plan moved = with_pause_at(wanted, place->call);
    invariant_id invariant = signature_invariant(wanted->expect.signature);
    while (place->hits < ENOUGH_HITS && place->checks < ENOUGH_CHECKS && monotonic_now() < until &&
           !in->options.interrupted()) {
        retire_if_old(in, wanted);
        if (!runner_trial(in, &moved, WATCH_OFF, error)) {
            return false;
        }
        const violation *found = runner_violation(in, &wanted->expect);
        uint64_t hits = found == NULL ? 0 : found->count;
        place->hits += hits;
        place->checks += MAX(hits, in->verdict.counts[invariant].judged);
    }
    return true;
}

static double rate_of(const stop *place) {
    return (double)place->hits / (double)MAX(place->checks, 1);
}

// The margin allows for the number of places that are tried, and for hits that come in bursts.
static bool is_raised(const stop *place, const stop *unpaused) {
    return place->checks > 0 && unpaused->checks > 0 &&
           rate_interval_of(place->hits, place->checks).low >
               2 * rate_interval_of(unpaused->hits, unpaused->checks).high;
}

// The JVM TI function that the rival is in at this time, or enters next.
static const char *rival_function(const plan *of, const recording *example, unsigned rival,
                                  uint64_t time) {
    const char *found = NULL;
    for (guint i = 0; i < example->calls->len; i++) {
        const entered *call = recording_call(example, i);
        if (recording_is_by(example, of, call, rival)) {
            found = call->depth == 0 ? g_quark_to_string(call->function) : found;
            if (call->time >= time && found != NULL && policy_interest(found) > 0.5) {
                return found;
            }
        }
    }
    return NULL;
}

static char *describe(const plan *of, const recording *example, const path *own, unsigned rival,
                      unsigned first, unsigned end) {
    GString *text = g_string_new(NULL);
    narrate_actor(text, of, (uint8_t)own->actor);
    g_string_append_printf(text, end < own->count ? " is between %s and %s" : " is in or past %s%s",
                           g_quark_to_string(own->stops[first].call->function),
                           end < own->count ? g_quark_to_string(own->stops[end].call->function)
                                            : "");
    const char *running = rival_function(of, example, rival, own->stops[first].call->time);
    if (running != NULL) {
        narrate_actor(g_string_append(text, " while "), of, (uint8_t)rival);
        g_string_append_printf(text, " runs %s", running);
    }
    return g_string_free(g_string_append_c(text, '.'), false);
}

// The window is the run of stops around the best one that raise the rate about as much.
static char *judge(const plan *of, const recording *example, const path paths[2],
                   const stop *unpaused, suspects *out) {
    const path *own = NULL;
    unsigned best = 0;
    for (const path *each = paths; each < paths + 2; each++) {
        for (unsigned i = 0; i < each->count; i++) {
            if (is_raised(&each->stops[i], unpaused) &&
                (own == NULL || rate_of(&each->stops[i]) > rate_of(&own->stops[best]))) {
                own = each;
                best = i;
            }
        }
    }
    if (own == NULL) {
        return NULL;
    }
    double least = (rate_of(&own->stops[best]) + (2 * rate_of(unpaused))) / 3;
    unsigned first = best;
    unsigned end = best + 1;
    while (first > 0 && rate_of(&own->stops[first - 1]) > least) {
        first--;
    }
    while (end < own->count && rate_of(&own->stops[end]) > least) {
        end++;
    }
    for (const stop *place = own->stops + first; place < own->stops + end; place++) {
        suspects_add(out, g_quark_to_string(place->call->function), EVIDENCE_WINDOW,
                     0.6 * rate_of(place) / rate_of(&own->stops[best]),
                     "A pause at its entry makes %" PRIu64 " of %" PRIu64
                     " checks fail, against %" PRIu64 " of %" PRIu64 " without.",
                     place->hits, place->checks, unpaused->hits, unpaused->checks);
    }
    return describe(of, example, own, paths[own == paths].actor, first, end);
}

bool window_find(runner *in, const plan *wanted, const recording *example, int64_t until,
                 suspects *out, char **sentence, GError **error) {
    enum {
        SHARES_UNPAUSED = 3
    };
    unsigned controller =
        example->cause_actor >= FIRST_CONTROLLER && example->cause_actor < ACTOR_COORDINATOR
            ? example->cause_actor
            : FIRST_CONTROLLER;
    path paths[2] = {path_of(wanted, example, example->subject < MAX_WORKERS ? example->subject : 0,
                             STOPS_BEFORE_CAUSE),
                     path_of(wanted, example, controller, STOPS_BEFORE_CAUSE / 2)};
    if (paths[1].count == 0) {
        return true;
    }
    paths[1].count = MIN(paths[1].count, MOST_STOPS * 2 / 3);
    int64_t shares = paths[0].count + paths[1].count + SHARES_UNPAUSED;
    stop unpaused = {0};
    int64_t now = monotonic_now();
    if (!try_stop(in, wanted, &unpaused, now + ((until - now) * SHARES_UNPAUSED / shares), error)) {
        return false;
    }
    shares -= SHARES_UNPAUSED;
    // What fails in most checks has no narrow window.
    for (path *each = paths; each < paths + 2 && rate_of(&unpaused) < 0.4; each++) {
        for (unsigned i = 0; i < each->count; i++) {
            now = monotonic_now();
            if (!try_stop(in, wanted, &each->stops[i], now + ((until - now) / shares--), error)) {
                return false;
            }
        }
    }
    *sentence = judge(wanted, example, paths, &unpaused, out);
    return true;
}

void pauses_accuse(suspects *out, const plan *wanted, const turn_tally *trials) {
    const double strength = 0.4;
    for (const plan_pause *pause = wanted->pauses; pause < wanted->pauses + wanted->pause_count;
         pause++) {
        suspects_add(out, pause->symbol, EVIDENCE_WINDOW, strength,
                     "The plan holds a thread at its entry.");
        GQuark paused = g_quark_try_string(pause->symbol);
        for (guint i = 0; paused != 0 && i < trials->counts->len; i++) {
            const turn_count *count = trials->counts->pdata[i];
            if (count->key.next == paused) {
                suspects_add(out, g_quark_to_string(count->key.inside), EVIDENCE_WINDOW,
                             strength * (0.5 + (0.45 * count->trials / trials->trials)),
                             "It calls %s, where the plan holds a thread.", pause->symbol);
            }
        }
    }
}
