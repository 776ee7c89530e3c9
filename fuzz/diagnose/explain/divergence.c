#include "fuzz/diagnose/explain/divergence.h"

#include <math.h>

typedef struct {
    turn_tally *failing;
    passing_trials passing;
} comparison;

static const double doubt = 0.5; // trials that are taken to have gone the other way
static const double least_contrast = 0.2;

// The share of passing trials with the turn, if as many of them were young as of the failing ones.
static double passing_share(const comparison *sides, turn key) {
    const turn_tally *all = sides->passing.turns;
    turn_count count = turn_tally_get(all, key);
    unsigned old_trials = all->trials - all->young_trials;
    double pooled = (count.trials + (doubt / 4)) / (all->trials + doubt);
    double young = (count.young_trials + pooled) / (all->young_trials + 1);
    double old = (count.trials - count.young_trials + pooled) / (old_trials + 1);
    double young_part = (double)sides->failing->young_trials / sides->failing->trials;
    return (young_part * young) + ((1 - young_part) * old);
}

// Near 1 if nearly all trials of one side have something, and none of the other.
static double contrast_of(double share, double other_share) {
    return share * pow(1 - other_share, 4);
}

static double contrast_of_taking(const comparison *sides, turn key) {
    return contrast_of(turn_tally_get(sides->failing, key).before_symptom /
                           (sides->failing->trials + doubt),
                       passing_share(sides, key));
}

static int by_time(const void *left, const void *right) {
    uint64_t first = (*(turn_count *const *)left)->first;
    uint64_t second = (*(turn_count *const *)right)->first;
    return (first > second) - (first < second);
}

// What follows from a fault diverges too, so the first turns to do so count for most.
static void add_earliness(const comparison *sides, turn_tally *trial) {
    const double telling = 0.6;
    g_ptr_array_sort(trial->counts, by_time);
    unsigned earlier = 0;
    for (guint i = 0; i < trial->counts->len; i++) {
        turn key = ((turn_count *)trial->counts->pdata[i])->key;
        turn_tally_count(sides->failing, key)->earliness += 4.0 / (4 + earlier);
        earlier += contrast_of_taking(sides, key) > telling;
    }
}

// The turn that these trials take most often from the same point; NULL if they never come there.
// With `rejoins`, only one that makes a call and then goes on as this one does.
static const turn_count *usual_turn(const turn_tally *trials, turn key, bool rejoins) {
    const turn_count *best = NULL;
    for (guint i = 0; i < trials->counts->len; i++) {
        const turn_count *other = trials->counts->pdata[i];
        if (other->key.inside == key.inside && other->key.after == key.after &&
            (best == NULL || other->trials > best->trials) &&
            (!rejoins ||
             (other->key.next != 0 &&
              turn_tally_get(trials, (turn){key.inside, other->key.next, key.next}).trials > 0))) {
            best = other;
        }
    }
    return best;
}

static char *place_of(turn key) {
    return key.after == 0 ? g_strdup("at its start")
                          : g_strdup_printf("after %s", g_quark_to_string(key.after));
}

static char *counts_of(const comparison *sides, turn key) {
    return g_strdup_printf("in %u of %u failing trials, and %u of %u %s",
                           turn_tally_get(sides->failing, key).trials, sides->failing->trials,
                           turn_tally_get(sides->passing.turns, key).trials,
                           sides->passing.turns->trials, sides->passing.name);
}

static void accuse_of_taking(suspects *out, const comparison *sides, const turn_count *count) {
    turn key = count->key;
    double contrast = contrast_of_taking(sides, key);
    if (contrast < least_contrast) {
        return;
    }
    double nearness =
        sides->passing.is_other_build ? 1 : (double)count->near_symptom / count->trials;
    // Where passing trials never come to this point, the ways have parted before it.
    bool parts_here = usual_turn(sides->passing.turns, key, false) != NULL;
    double strength = contrast * (0.6 + (0.4 * count->earliness / count->trials)) *
                      (0.7 + (0.3 * nearness)) * (parts_here ? 1 : 0.8);
    const turn_count *left_out = usual_turn(sides->passing.turns, key, true);
    const char *inside = g_quark_to_string(key.inside);
    const char *next = g_quark_to_string(left_out != NULL ? left_out->key.next : key.next);
    g_autofree char *place = place_of(key);
    g_autofree char *counts = counts_of(sides, key);
    if (next == NULL) {
        suspects_add(out, inside, EVIDENCE_DIVERGENCE, strength, "It returns %s %s.", place,
                     counts);
        return;
    }
    const char *verb = left_out != NULL ? "leaves out" : "calls";
    suspects_add(out, inside, EVIDENCE_DIVERGENCE, strength, "It %s %s %s %s.", verb, next, place,
                 counts);
    suspects_add(out, next, EVIDENCE_DIVERGENCE, (left_out != NULL ? 0.95 : 0.85) * strength,
                 "%s %s this call %s.", inside, left_out != NULL ? verb : "makes", counts);
}

static void accuse_of_lacking(suspects *out, const comparison *sides, turn key) {
    double contrast = contrast_of(passing_share(sides, key),
                                  (turn_tally_get(sides->failing, key).trials + (doubt / 4)) /
                                      (sides->failing->trials + doubt));
    const turn_count *instead =
        contrast < least_contrast || key.next == 0 ? NULL : usual_turn(sides->failing, key, false);
    if (instead != NULL) {
        g_autofree char *place = place_of(key);
        g_autofree char *counts = counts_of(sides, key);
        suspects_add(out, g_quark_to_string(key.inside), EVIDENCE_DIVERGENCE,
                     0.75 * contrast * instead->trials / sides->failing->trials,
                     "It calls %s %s %s.", g_quark_to_string(key.next), place, counts);
    }
}

void divergence_accuse(suspects *out, const GPtrArray *failing, passing_trials passing) {
    if (failing->len == 0 || passing.turns->trials == 0) {
        return;
    }
    g_autoptr(turn_tally) sum = turn_tally_new();
    comparison sides = {sum, passing};
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func((GDestroyNotify)turn_tally_free);
    for (guint i = 0; i < failing->len; i++) {
        g_ptr_array_add(trials, turn_tally_of(failing->pdata[i]));
        turn_tally_add(sum, trials->pdata[i]);
    }
    for (guint i = 0; i < trials->len; i++) {
        add_earliness(&sides, trials->pdata[i]);
    }
    for (guint i = 0; i < sum->counts->len; i++) {
        accuse_of_taking(out, &sides, sum->counts->pdata[i]);
    }
    for (guint i = 0; i < passing.turns->counts->len; i++) {
        accuse_of_lacking(out, &sides, ((turn_count *)passing.turns->counts->pdata[i])->key);
    }
}
